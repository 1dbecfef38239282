package relay

import (
	"net/netip"
	"testing"
)

func TestMayReach(t *testing.T) {
	own := []netip.Addr{netip.MustParseAddr("203.0.113.1")}
	for _, c := range []struct {
		usually, ifPrivate bool
		peers              []string
	}{
		{true, true, []string{"203.0.113.2", "2001:db8::1"}},
		{false, true, []string{"203.0.113.1", "127.0.0.1", "::1", "10.1.2.3", "172.16.0.1", "192.168.1.1", "100.64.0.1", "198.18.0.1", "fd12::1", "64:ff9b::a01:203"}},
		{false, false, []string{"0.0.0.0", "::", "169.254.1.1", "fe80::1", "224.0.0.1", "255.255.255.255"}},
	} {
		for _, text := range c.peers {
			peer := netip.MustParseAddr(text)
			if usually, ifPrivate := mayReach(peer, own, false), mayReach(peer, own, true); usually != c.usually || ifPrivate != c.ifPrivate {
				t.Errorf("%s: usually %v, and if private ones are allowed %v", peer, usually, ifPrivate)
			}
		}
	}
}

func TestBestAddress(t *testing.T) {
	var own []netip.Addr
	for _, better := range []string{"127.0.0.1", "10.0.0.5", "203.0.113.1"} {
		own = append(own, netip.MustParseAddr("2001:db8::1"), netip.MustParseAddr(better))
		if got := bestAddress(own); got.String() != better {
			t.Errorf("of %v, chose %s", own, got)
		}
	}
}

func FuzzUsername(f *testing.F) {
	f.Add("1800000000:0123456789abcdefghjk.guest")
	f.Fuzz(func(t *testing.T, username string) {
		if _, room, ok := parseUsername(username); ok && len(room) != 20 {
			t.Errorf("%q names the room %q", username, room)
		}
	})
}
