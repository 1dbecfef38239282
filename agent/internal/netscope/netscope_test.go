package netscope

import "testing"

func TestLinksAreJudgedByTheirHost(t *testing.T) {
	for host, want := range map[string]bool{
		"203.0.113.1:1": true, "play.example.org": true, "[2001:db8::1]": true,
		"192.168.1.2": false, "100.64.0.1": false, "127.0.0.1": false, "[fd00::1]": false, "den": false, "den.local": false,
	} {
		if OnInternet("http://"+host+"/") != want {
			t.Errorf("%s is not judged %v", host, want)
		}
	}
}
