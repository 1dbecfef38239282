package reach

import (
	"errors"
	"net"
	"net/netip"
	"slices"
	"time"

	"github.com/pion/ice/v4"

	"github.com/passpad/passpad/agent/internal/netscope"
)

var errNotOffered = errors.New("this address is not offered to the guest")

// hostCandidateIPs lists the addresses that a guest may learn: those of the default routes, and the one that the guest
// connected to. The host's other networks, such as a VPN's or a container's, stay private.
func (p *Port) hostCandidateIPs(guest Guest, forwarded bool) (ips []netip.Addr) {
	if p.onlyIP.IsValid() {
		return []netip.Addr{p.onlyIP}
	}
	ips = defaultSources()
	if guest.Dialled.IsValid() {
		ips = append(ips, guest.Dialled)
	} else if guest.From.IsValid() && netscope.Private(guest.From) { // by a hub or a proxy on their own network
		if ip, ok := sourceFor(guest.From); ok {
			ips = append(ips, ip)
		}
	}
	// A browser may refuse to send to loopback, so it needs another address.
	if forwarded || !slices.ContainsFunc(ips, func(ip netip.Addr) bool { return !ip.IsLoopback() }) {
		ips = append(ips, p.Address().Addr())
	}
	return ips
}

// muxes returns the port's ICE muxes, limited to the given IPs.
func (p *Port) muxes(ips []netip.Addr, tcpOnly bool) (ice.UDPMux, ice.TCPMux) {
	if tcpOnly { // given no mux at all, pion would open UDP ports of its own
		return ice.NewMultiUDPMuxDefault(), filteredTCPMux{tcpMux{TCPMuxDefault: p.tcp.TCPMuxDefault}, ips}
	}
	if slices.ContainsFunc(ips, func(ip netip.Addr) bool { return p.udp.at(ip) == nil }) {
		_, _ = p.scan(time.Now()) // the address may be newer than the last scan
	}
	var sockets []ice.UDPMux
	for i, ip := range ips {
		if socket := p.udp.at(ip); socket != nil && !slices.Contains(ips[:i], ip) {
			sockets = append(sockets, socket)
		}
	}
	return ice.NewMultiUDPMuxDefault(sockets...), filteredTCPMux{p.tcp, ips}
}

type filteredTCPMux struct {
	ice.TCPMux
	ips []netip.Addr
}

func (m filteredTCPMux) GetConnByUfrag(ufrag string, isIPv6 bool, local net.IP) (net.PacketConn, error) {
	if ip, _ := netip.AddrFromSlice(local); !slices.Contains(m.ips, ip.Unmap()) {
		return nil, errNotOffered
	}
	return m.TCPMux.GetConnByUfrag(ufrag, isIPv6, local)
}
