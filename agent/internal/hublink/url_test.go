package hublink

import "testing"

func FuzzHubURL(f *testing.F) {
	for _, typed := range []string{" Hub.Example.org/play/ ", "wss://[2001:db8::1]:8443", "http://user@hub/?a#b", "ws://::"} {
		f.Add(typed)
	}
	f.Fuzz(func(t *testing.T, typed string) {
		hub, err := parseURL(typed)
		if err != nil {
			return
		}
		if again, err := parseURL(hub.String()); err != nil || again.String() != hub.String() {
			t.Errorf("%q gave %v, and then %v, %v", typed, hub, again, err)
		}
	})
}
