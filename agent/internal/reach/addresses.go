package reach

import (
	"net"
	"net/netip"
	"slices"
	"strings"

	"github.com/passpad/passpad/agent/internal/netlimit"
	"github.com/passpad/passpad/agent/internal/netscope"
)

// Interfaces that lead to containers, virtual machines and tunnels, where a guest is least likely to be.
// Windows has names such as "vEthernet (WSL)", so case is ignored.
var virtualPrefixes = []string{
	"docker", "br-", "veth", "virbr", "vmnet", "vmware", "vboxnet", "virtualbox", "lxc", "lxd", "cni", "podman",
	"tun", "wg", "tailscale", "zt", "zerotier",
}

// These addresses are reserved for documentation, so only a default route leads to them.
var defaultRouteProbes = []netip.Addr{netip.MustParseAddr("192.0.2.1"), netip.MustParseAddr("2001:db8::1")}

type localAddress struct {
	ip     netip.Addr
	device string
	// tunnel says that the device has no hardware address, as a VPN's or a modem's has none.
	tunnel bool
}

// localAddresses lists the addresses of the interfaces that are up.
func localAddresses() ([]localAddress, error) {
	devices, err := net.Interfaces()
	if err != nil {
		return nil, err
	}
	var found []localAddress
	for _, device := range devices {
		if device.Flags&net.FlagRunning == 0 {
			continue
		}
		addresses, _ := device.Addrs() // a device that has just gone has none
		for _, address := range addresses {
			prefix, err := netip.ParsePrefix(address.String())
			if ip := prefix.Addr(); err == nil && (ip.Is4() || ip.IsGlobalUnicast()) {
				found = append(found, localAddress{ip, device.Name, len(device.HardwareAddr) == 0})
			}
		}
	}
	return found, nil
}

// defaultSources lists the addresses that the default routes leave from, IPv4's first.
func defaultSources() (ips []netip.Addr) {
	for _, target := range defaultRouteProbes {
		if ip, ok := sourceFor(target); ok {
			ips = append(ips, ip)
		}
	}
	return ips
}

// sourceFor asks the system which address it would use to reach a target. Nothing is sent.
func sourceFor(target netip.Addr) (_ netip.Addr, ok bool) {
	const anyPort = 9
	probe, err := net.DialUDP("udp", nil, net.UDPAddrFromAddrPort(netip.AddrPortFrom(target, anyPort)))
	if err != nil {
		return netip.Addr{}, false
	}
	defer probe.Close()
	return probe.LocalAddr().(*net.UDPAddr).AddrPort().Addr().Unmap(), true
}

// bestForLinks picks the address that guests are most likely to reach. Of equals it keeps the current one.
func bestForLinks(found []localAddress, sources []netip.Addr, current netip.Addr) netip.Addr {
	best := found[0]
	for _, a := range found[1:] {
		if ahead := best.rank(sources) - a.rank(sources); ahead > 0 || ahead == 0 && a.ip == current {
			best = a
		}
	}
	return best.ip
}

// rank is lower for a better address.
func (a localAddress) rank(sources []netip.Addr) int {
	// By network, since IPv6 leaves from a new temporary address each day.
	routed := slices.ContainsFunc(sources, func(ip netip.Addr) bool { return netlimit.Network(ip) == netlimit.Network(a.ip) })
	virtual := slices.ContainsFunc(virtualPrefixes, func(p string) bool { return strings.HasPrefix(strings.ToLower(a.device), p) })
	switch {
	case a.ip.IsLoopback():
		return 6
	case a.ip.IsLinkLocalUnicast(), !routed && (virtual || a.tunnel):
		return 5
	case a.tunnel && (netscope.Private(a.ip) || a.ip.Is6()): // a VPN that carries all traffic, and lets no guest in
		return 4
	case a.ip.Is6() && !routed:
		return 3
	case a.ip.Is6():
		return 2
	case !routed:
		return 1
	}
	return 0
}
