package child

import (
	"strings"
	"testing"
	"unicode"
)

func FuzzLastLines(f *testing.F) {
	f.Add("[h264_nvenc @ 0x55] No device.\n\x1b[2J\xff", "\nSIGSEGV: segmentation violation\nPC=0\n")
	f.Fuzz(func(t *testing.T, first, second string) {
		var output lastLines
		_, _ = output.Write([]byte(first))
		_, _ = output.Write([]byte(second))
		if got := output.String(); len(output.text) > keptBytes || len([]rune(got)) > maxText || strings.ContainsFunc(got, unicode.IsControl) {
			t.Errorf("kept %d bytes, and gave %q", len(output.text), got)
		}
	})
}
