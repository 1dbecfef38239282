package winheaders

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/sys/windows"

	"github.com/passpad/passpad/internal/rig"
)

// compile runs the compiler of the Linux machine under Wine. Wine starts a Linux program
// but gives no handle to wait on, so the result comes back in files.
func compile(t testing.TB, dir, command string) ([]byte, error) {
	t.Helper()
	const shell = `Z:\bin\sh`
	if _, err := os.Stat(shell); err != nil {
		rig.Skip(t, "this test needs Wine, to reach "+compiler)
	}
	line := windows.ComposeCommandLine([]string{shell, "-c", command + " >said 2>&1; echo $? >status"})
	err := windows.CreateProcess(windows.StringToUTF16Ptr(shell), windows.StringToUTF16Ptr(line), nil, nil, false, 0, nil,
		windows.StringToUTF16Ptr(dir), new(windows.StartupInfo), new(windows.ProcessInformation))
	if err != nil {
		return nil, err
	}
	var status []byte
	rig.Await(t, compiler, func() bool {
		status, _ = os.ReadFile(filepath.Join(dir, "status"))
		return len(status) > 0
	})
	said, err := os.ReadFile(filepath.Join(dir, "said"))
	if code := strings.TrimSpace(string(status)); code != "0" {
		return said, errors.New("exit status " + code)
	}
	return said, err
}
