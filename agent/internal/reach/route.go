package reach

import (
	"fmt"
	"net/netip"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/pion/ice/v4"

	"github.com/passpad/passpad/agent/internal/netscope"
	"github.com/passpad/passpad/agent/internal/signal"
)

// RFC 8445's priorities for a reflexive address over UDP, and a lower one over TCP.
const publicUDPPriority, publicTCPPriority = 100<<24 | 0xffff<<8 | 255, 70<<24 | 0xffff<<8 | 255

var relatedAddress = regexp.MustCompile(`raddr \S+ rport \d+`)

// Route is the ICE configuration for one generation of a peer connection.
type Route struct {
	UDP ice.UDPMux
	TCP ice.TCPMux
	// Relays are for the host, and Servers for the guest's browser.
	Relays, Servers []signal.ICEServer
	// RenewAt is when to replace the connection if the guest's end of it is on a relay, before that may cut it off. Zero is never.
	RenewAt time.Time
	// RelayOnly hides all of the host's addresses from the guest.
	RelayOnly bool
	// TCPOnly keeps both ends off UDP. They connect to the port or to a relay over TCP or TLS.
	TCPOnly bool

	// reflexive is the address that STUN saw, for UDP only. forwarded is one that a router forwards for TCP and UDP.
	reflexive, forwarded netip.AddrPort
}

// Guest is what the choice of a route needs to know about a guest.
type Guest struct {
	// ID goes into their TURN username.
	ID string
	// Watcher says that they have no rights of their own, and so may be any stranger.
	Watcher bool
	// From is their own address. Dialled is the port's address that they connected to directly. Either may be unknown.
	From, Dialled netip.Addr
	// TCPOnly says that their page gets no video over UDP.
	TCPOnly bool
}

// nearby reports whether the guest connected directly from a private network, where a relay would only add delay.
func (g Guest) nearby() bool {
	return g.Dialled.IsValid() && g.From.IsValid() && netscope.Private(g.From)
}

// Route chooses the route for one generation of a guest's peer connection. It never blocks.
func (p *Port) Route(result Result, relays []Relay, guest Guest, now time.Time) Route {
	relayed := guest.Watcher && slices.ContainsFunc(relays, Relay.Usable)
	route := Route{RelayOnly: result.HideIP || relayed && !guest.nearby(), TCPOnly: guest.TCPOnly}
	for _, relay := range relays {
		route.Relays = append(route.Relays, relay.iceServers(guest.ID, relay.expiry(now, hostCredentialTTL))...)
		route.Servers = append(route.Servers, relay.iceServers(guest.ID, relay.expiry(now, guestCredentialTTL))...)
		if relay.Usable() && !relay.Hub {
			route.RenewAt = now.Add(guestCredentialTTL - renewalMargin)
		}
	}
	if result.STUN != "" {
		route.Servers = append(route.Servers, signal.ICEServer{URLs: []string{"stun:" + result.STUN}})
	}
	if guest.TCPOnly {
		route.Relays, route.Servers = overTCP(route.Relays), overTCP(route.Servers)
	}
	switch {
	case route.RelayOnly:
	case relayed:
		route.UDP, route.TCP = p.muxes([]netip.Addr{guest.Dialled}, guest.TCPOnly)
	default:
		route.reflexive, route.forwarded = result.reflexive, result.forwarded()
		route.UDP, route.TCP = p.muxes(p.hostCandidateIPs(guest, route.forwarded.IsValid()), guest.TCPOnly)
	}
	return route
}

// overTCP keeps the relays that are reached over TCP or TLS.
func overTCP(servers []signal.ICEServer) (kept []signal.ICEServer) {
	for _, server := range servers {
		server.URLs = slices.DeleteFunc(slices.Clone(server.URLs), func(url string) bool {
			return !strings.HasSuffix(url, "?transport=tcp")
		})
		if len(server.URLs) > 0 {
			kept = append(kept, server)
		}
	}
	return kept
}

// AddPublicCandidates adds the public addresses to an offer. pion need not know them, since packets sent there
// arrive at the port.
func (r Route) AddPublicCandidates(sdp string) string {
	var lines strings.Builder
	add := func(address netip.AddrPort, transport string, priority int, more string) {
		if address.IsValid() && (transport == "tcp" || !r.TCPOnly) {
			fmt.Fprintf(&lines, "a=candidate:public%d 1 %s %d %s %d typ srflx raddr 0.0.0.0 rport 0%s\r\n",
				lines.Len(), transport, priority, address.Addr(), address.Port(), more)
		}
	}
	add(r.forwarded, "udp", publicUDPPriority, "")
	if r.reflexive != r.forwarded {
		add(r.reflexive, "udp", publicUDPPriority-256, "")
	}
	add(r.forwarded, "tcp", publicTCPPriority, " tcptype passive")
	return HideRelatedAddress(strings.Replace(sdp, "a=mid:", lines.String()+"a=mid:", 1))
}

// HideRelatedAddress zeroes raddr and rport, which would reveal a local address, in a candidate or a whole offer.
func HideRelatedAddress(text string) string {
	return relatedAddress.ReplaceAllString(text, "raddr 0.0.0.0 rport 0")
}
