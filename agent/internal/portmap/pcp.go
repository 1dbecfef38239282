package portmap

import (
	"context"
	"errors"
	"net/netip"
	"slices"

	"github.com/passpad/passpad/agent/internal/pcp"
)

// pcpMapping is one port that a router forwards by PCP or NAT-PMP, for TCP and UDP.
type pcpMapping struct {
	local  netip.AddrPort
	client *pcp.Client
	// port is the outside one, or 0 while nothing is forwarded.
	port uint16
}

func (m *pcpMapping) renew(ctx context.Context, local netip.AddrPort) (netip.AddrPort, error) {
	wanted := m.port
	if wanted == 0 || local != m.local {
		m.release()
		router, ok := gatewayOf(local.Addr())
		if !ok {
			return netip.AddrPort{}, pcp.ErrNoAnswer
		}
		if m.local, m.client = local, pcp.New(router, local); wanted == 0 {
			wanted = local.Port()
		}
	}
	// The router chooses another port where one is taken, and the links need the same for both protocols.
	for range portTries {
		tcp, err := m.client.Forward(ctx, pcp.TCP, wanted, leaseDuration)
		if err != nil {
			return netip.AddrPort{}, err
		}
		m.port = tcp.Port()
		udp, err := m.client.Forward(ctx, pcp.UDP, m.port, leaseDuration)
		switch {
		case err != nil:
			return netip.AddrPort{}, err
		case !tcp.Addr().Is4() || !tcp.Addr().IsGlobalUnicast() || m.port == 0:
			m.release()
			return netip.AddrPort{}, pcp.ErrOffline
		case udp == tcp:
			return tcp, nil
		}
		m.release()
		wanted = max(udp.Port(), tcp.Port()+1, 1024)
	}
	return netip.AddrPort{}, errors.New("the router has no port that is free for both TCP and UDP")
}

func (m *pcpMapping) release() {
	if m.port != 0 {
		for _, protocol := range []pcp.Protocol{pcp.TCP, pcp.UDP} {
			_, _ = m.client.Forward(context.Background(), protocol, 0, 0) // on failure the lease expires
		}
	}
	m.port = 0
}

// gatewayOf returns the default router of the network that local is on.
func gatewayOf(local netip.Addr) (netip.Addr, bool) {
	if !local.Is4() || local.IsLoopback() {
		return netip.Addr{}, false
	}
	routers := gateways()
	if at := slices.IndexFunc(routers, networkOf(local).Contains); at >= 0 {
		return routers[at], true
	}
	return netip.Addr{}, false
}
