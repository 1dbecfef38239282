package ingress

import (
	"context"
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"github.com/passpad/passpad/agent/internal/netscope"
	"github.com/passpad/passpad/agent/internal/site"
	"github.com/passpad/passpad/agent/model"
)

func parseProxy(text string) (netip.Prefix, error) {
	text = strings.TrimSpace(text)
	if ip, err := netip.ParseAddr(text); err == nil {
		return ip.Unmap().Prefix(ip.Unmap().BitLen())
	}
	return netip.ParsePrefix(text)
}

// CheckProxies returns an error unless each is an IP or a network.
func CheckProxies(p model.Proxies) error {
	for _, text := range p {
		if network, err := parseProxy(text); err != nil || network.Bits() == 0 {
			return fmt.Errorf("--trusted-proxy needs the proxy's own IP or network, such as 172.17.0.2 or 172.17.0.0/16, and got %q", text)
		}
	}
	return nil
}

func listsProxy(p model.Proxies, address netip.Addr) bool {
	return slices.ContainsFunc(p, func(text string) bool {
		network, _ := parseProxy(text)
		return network.Contains(address)
	})
}

// Caller is where a page's socket comes from.
type Caller struct {
	// IP is the furthest address that can be believed. If it IsProxy, it says nothing of who the guest is.
	IP      netip.Addr
	IsProxy bool
	// PlayersOnly says that the socket came through a hub whose remaining places are kept for players.
	PlayersOnly bool

	// maybeNeighbour says that a hub has named an address that may be a proxy's, or a guest's on one of the host's own networks.
	maybeNeighbour bool
	// dialled is the host's address that the page came straight to, if it did.
	dialled netip.Addr
}

// OwnIP is the guest's own address, or zero.
func (c Caller) OwnIP() netip.Addr {
	if c.IsProxy {
		return netip.Addr{}
	}
	return c.IP
}

// OnThisMachine reports whether the page called from the very address that it dialled.
func (c Caller) OnThisMachine() bool { return c.dialled.IsValid() && c.OwnIP() == c.dialled }

// callerOf believes only a proxy that the streamer set up. Another is at most known for what it is, which spares its
// guests the bans and caps that go by address.
func (m *Manager) callerOf(ctx context.Context, r *http.Request) Caller {
	now := m.current.Load()
	publicURL := now.publicURL()
	trusted := func(address netip.Addr) bool {
		return listsProxy(m.cfg.Proxies, address) || address.IsLoopback() && publicURL != "" ||
			now.tunnel != nil && (address.IsLoopback() || address == m.cfg.Port.FromInside().Addr())
	}
	peer, from, forwarded := site.RemoteIP(r), site.ClientIP(r, trusted), site.Forwarded(r)
	who := Caller{IP: from}
	switch {
	case from != peer:
		// The proxy may itself have been called by a container's gateway, or by a tunnel.
		relayed := netscope.LikelyGateway(from) || netscope.Private(from) && site.ClientIP(r, func(netip.Addr) bool { return true }) != from
		who.IsProxy = trusted(from) || relayed && netscope.OnInternet(publicURL)
	case listsProxy(m.cfg.Proxies, peer):
		who.IsProxy = true
	case netscope.Private(peer):
		// No stranger calls from such an address, except through something that the streamer runs.
		who.IsProxy = forwarded && publicURL != "" || !site.AddressedToLocalIP(r) && !namesThisNetwork(r)
	default:
		who.IsProxy = forwarded && m.publicHost.has(ctx, publicURL, peer)
	}
	// A guest may also know this machine by a name, as on a VPN. The address that a proxy dials is not theirs to learn.
	if local := site.LocalIP(r); from == peer && !who.IsProxy ||
		!forwarded && !trusted(peer) && (!site.AddressedTo(r, publicURL) || m.publicHost.has(ctx, publicURL, local)) {
		who.dialled = local
	}
	if (who.IsProxy || from != peer) && m.cfg.Port.ExemptProxy(peer) && forwarded && !trusted(peer) {
		m.cfg.Log.Info("guests come through a proxy, so bans and the queue cannot go by their addresses: if it is yours, give --trusted-proxy", "proxy", peer)
	}
	return who
}

// namesThisNetwork reports whether a request, and the page that made it, were addressed to a name such as pc.local.
func namesThisNetwork(r *http.Request) bool {
	page := &url.URL{Scheme: "http", Host: r.Host}
	_, notNumber := netip.ParseAddr(page.Hostname())
	return notNumber != nil && !netscope.OnInternet(page.String()) && r.Header.Get("Origin") == page.String()
}
