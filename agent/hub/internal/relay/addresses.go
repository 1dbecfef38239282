package relay

import (
	"fmt"
	"net"
	"net/netip"
	"slices"

	"github.com/passpad/passpad/agent/internal/netscope"
)

// nonPublic lists ranges that [netscope.Public] takes for public, but that may lead into the hub's own network.
var nonPublic = []netip.Prefix{
	netip.MustParsePrefix("0.0.0.0/8"),
	netip.MustParsePrefix("192.0.0.0/24"),
	netip.MustParsePrefix("240.0.0.0/4"),
	netip.MustParsePrefix("::/3"), // holds the forms that wrap an IPv4 address, such as NAT64's
	netip.MustParsePrefix("2001::/32"),
	netip.MustParsePrefix("2002::/16"),
	netip.MustParsePrefix("fec0::/10"),
}

func isPublic(ip netip.Addr) bool {
	return netscope.Public(ip) && !slices.ContainsFunc(nonPublic, func(p netip.Prefix) bool { return p.Contains(ip) })
}

// mayReach never allows link-local, multicast or unspecified addresses.
func mayReach(peer netip.Addr, own []netip.Addr, private bool) bool {
	if private {
		return peer.IsGlobalUnicast() || peer.IsLoopback()
	}
	return isPublic(peer) && !slices.Contains(own, peer)
}

func machineAddresses() (own []netip.Addr, _ error) {
	addresses, err := net.InterfaceAddrs()
	if err != nil {
		return nil, fmt.Errorf("listing this machine's addresses: %w", err)
	}
	for _, address := range addresses {
		if network, ok := address.(*net.IPNet); ok {
			own = append(own, addrOf(network.IP))
		}
	}
	return own, nil
}

// bestAddress prefers IPv4, which every guest can reach.
func bestAddress(own []netip.Addr) netip.Addr {
	for _, good := range []func(netip.Addr) bool{isPublic, netip.Addr.IsGlobalUnicast} {
		if at := slices.IndexFunc(own, func(ip netip.Addr) bool { return ip.Is4() && good(ip) }); at >= 0 {
			return own[at]
		}
	}
	return netip.AddrFrom4([4]byte{127, 0, 0, 1})
}

func addrOf(ip net.IP) netip.Addr {
	addr, _ := netip.AddrFromSlice(ip) // a malformed one is invalid, and so is allowed nowhere
	return addr.Unmap()
}
