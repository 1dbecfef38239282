package driver

import (
	"fmt"
	"math/bits"
	"strings"
	"testing"
	"testing/fstest"
)

func TestPlayerNumberCountsOlderControllers(t *testing.T) {
	if bits.UintSize != 64 {
		t.Skip("these masks are as a 64-bit program reads them")
	}
	const padKeys, padAxes = "7cdb000000000000 0 0 0 0", "3003f"
	devices := fstest.MapFS{"event0": {}, "mice": {}}
	for name, masks := range map[string][2]string{
		"input2":   {"402000000 3803078f800d001 feffffdfffefffff fffffffffffffffe", "0"}, // keyboard
		"input3":   {"e520 10000 0 0 0 0", "660800011000003"},                            // touchpad
		"input4":   {"0", "3f"},                                                          // motion sensors
		"input5":   {padKeys, "100000000"},                                               // media keys
		"input8":   {"fff00000000 0 0 0 0", "30027"},                                     // flight stick
		"input9":   {padKeys, padAxes},
		"input10":  {padKeys, padAxes},
		"input100": {padKeys, padAxes},
	} {
		devices[name+"/capabilities/key"] = &fstest.MapFile{Data: []byte(masks[0] + "\n")}
		devices[name+"/capabilities/abs"] = &fstest.MapFile{Data: []byte(masks[1] + "\n")}
	}
	for name, want := range map[string]int{"input8": 1, "input9": 2, "input10": 3, "input100": 4, "input11": 0, "": 0} {
		if got := playerNumber(devices, name); got != want {
			t.Errorf("%q is player %d, want %d", name, got, want)
		}
	}
}

func FuzzHasBit(f *testing.F) {
	f.Add("7cdb000000000000 0 zz", uint16(btnSouth))
	f.Fuzz(func(t *testing.T, higher string, n uint16) {
		bit := int(n)
		hasBit(higher, bit)
		mask := fmt.Sprintf("%s %x%s\n", higher, uint(1)<<(bit%bits.UintSize), strings.Repeat(" 0", bit/bits.UintSize))
		if !hasBit(mask, bit) || hasBit(mask, bit^1) {
			t.Errorf("bit %d is misread in %q", bit, mask)
		}
	})
}
