package reach

import (
	"fmt"
	"net/netip"
	"testing"
)

func TestLinksPreferTheRealNetwork(t *testing.T) {
	ip := netip.MustParseAddr
	got := fmt.Sprint(bestFirst([]localAddress{
		{ip("127.0.0.1"), "lo"}, {ip("172.17.0.1"), "docker0"}, {ip("2001:db8::2"), "wlan0"}, {ip("192.168.1.20"), "wlan0"}, {ip("192.168.1.20"), "eth0"},
	}))
	if want := "[192.168.1.20 2001:db8::2 172.17.0.1 127.0.0.1]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
