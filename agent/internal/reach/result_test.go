package reach

import (
	"fmt"
	"net/netip"
	"strings"
	"testing"
)

func TestAResultGivesTheLinksAddressAndFindings(t *testing.T) {
	at, ip := netip.MustParseAddrPort, netip.MustParseAddr
	const lan = "192.168.1.2:1"
	for name, c := range map[string]struct {
		found      Result
		link, says string
	}{
		"nothing":              {Result{}, lan, "[]"},
		"STUN alone":           {Result{reflexive: at("203.0.113.1:9")}, lan, "as 203.0.113.1:9"},
		"forwarded by hand":    {Result{Options: Options{PublicIP: ip("203.0.113.1")}}, "203.0.113.1:1", "must forward"},
		"auto":                 {Result{Options: Options{AutoIP: true}, reflexive: at("203.0.113.1:9")}, "203.0.113.1:1", "must forward"},
		"around a container":   {Result{Options: Options{PublicIP: ip("10.0.0.5")}, reflexive: at("203.0.113.1:9")}, "10.0.0.5:1", "must forward"},
		"UPnP and STUN agree":  {Result{upnpAddr: at("203.0.113.1:2"), reflexive: at("203.0.113.1:9")}, "203.0.113.1:2", "router forwards"},
		"they differ":          {Result{upnpAddr: at("203.0.113.1:2"), reflexive: at("198.51.100.1:9")}, lan, "sees 198.51.100.1: carrier NAT"},
		"a provider's address": {Result{upnpAddr: at("100.127.0.1:2")}, lan, "(carrier NAT). No forwarded port"},
		"the same, typed":      {Result{Options: Options{PublicIP: ip("100.64.0.1")}}, lan, "(carrier NAT)"},
		"just beyond those":    {Result{upnpAddr: at("100.128.0.1:2")}, "100.128.0.1:2", "router forwards"},
		"two routers":          {Result{upnpAddr: at("10.0.0.2:2")}, lan, "second router"},
	} {
		c.found.local = at(lan)
		said := fmt.Sprint(c.found.Findings())
		if c.found.Address() != at(c.link) || !strings.Contains(said, c.says) || c.link != lan && strings.Contains(said, "false") {
			t.Errorf("%s: links go to %s, and it says %s", name, c.found.Address(), said)
		}
	}
}
