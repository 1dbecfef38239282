package main

import (
	"fmt"
	"strings"
	"testing"
)

func TestHubFlags(t *testing.T) {
	command, err := parse([]string{"hub", "--listen", "443", "--host-key", "a, b", "--host-key", "c", "--relay-ports", "50000 - 50100"})
	if err != nil {
		t.Fatal(err)
	}
	got := command.Selected().Target.Addr().Interface().(*hubCommand)
	if got.Listen != ":443" || len(got.HostKey) != 2 || got.RelayPorts != (portRange{50000, 50100}) {
		t.Errorf("got %+v", got)
	}
	for flag, bad := range map[string]string{"--relay-ports": "9-1", "--public-ip": "0.0.0.0", "--max-rooms": "0", "--listen": "hub:x"} {
		if _, err := parse([]string{"hub", flag, bad}); !strings.Contains(fmt.Sprint(err), flag) {
			t.Errorf("%s %s gave %v", flag, bad, err)
		}
	}
}
