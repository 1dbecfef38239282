package doctor

import (
	"context"
	"errors"
	"os"
	"strings"
	"testing"
)

func TestAReportNamesNobody(t *testing.T) {
	windows := identity{home: `C:\Users\Zoë`, user: `ACME\Zoë`, machines: []string{"Zoë-Desk"}}
	for text, want := range map[string]string{
		`open c:\users\ZOË\AppData\x: denied`:                   `open PATH: denied`,
		`load "D:/My Games/secret plan.dll" failed`:             `load "PATH" failed`,
		`open \\nas\family\x: gone; open \\?\E:\tax\y: gone`:    `open PATH: gone; open PATH: gone`,
		`Zoë's headset, zoë zoë zoë, acme\zoë on ZOË-DESK`:      `USER's headset, USER USER USER, MACHINE\USER on MACHINE`,
		`listen tcp 192.168.1.20:47800: in use`:                 `listen tcp ADDRESS:47800: in use`,
		`opened [2001:db8::7]:1 and [fe80::1%Home Wi-Fi]:47801`: `opened [ADDRESS]:1 and [ADDRESS]:47801`,
	} {
		if got := windows.hide(text); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	const harmless = `zoëtrope on \\.\DISPLAY1 at 12:30:45: ViGEmBus 1.22.0 from https://example.org/x; :47800, 127.0.0.1:1, [::1]:2 and [::]:3`
	if got := windows.hide(harmless); got != harmless {
		t.Errorf("got %q", got)
	}
	linux := identity{home: "/home/zoe", user: "zoe", machines: []string{"fedora"}}
	if got := linux.hide("On Fedora, open /home/zoe/.cache and /dev/uinput"); got != "On Fedora, open ~/.cache and /dev/uinput" {
		t.Errorf("got %q", got)
	}
}

func TestTheReportHidesThisMachine(t *testing.T) {
	name, err := os.Hostname()
	if err != nil {
		t.Fatal(err)
	}
	id := currentIdentity("den.example:47800", ":47801")
	var out strings.Builder
	_ = report(t.Context(), &out, id, []check{{"port", func(context.Context) (string, error) { return "", errors.New("lookup den.example: no such host") }}})
	if !strings.Contains(out.String(), "lookup MACHINE: ") || id.machines[len(id.machines)-1] != name {
		t.Errorf("got %q from %+v", &out, id)
	}
}

func FuzzHide(f *testing.F) {
	f.Add(`/home/zoe`, `PC\zoe`, "open /home/zoe/a at [fe80::1%eth0]:80")
	f.Add("\xff(", "[", `C:\Users\[`)
	f.Fuzz(func(t *testing.T, home, user, text string) {
		if got := (identity{home: home, user: user}).hide(text + "\n203.0.113.7"); strings.HasSuffix(got, "203.0.113.7") {
			t.Errorf("the address is left in %q", got)
		}
	})
}
