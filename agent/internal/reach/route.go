package reach

import (
	"fmt"
	"net/netip"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/pion/ice/v4"

	"github.com/passpad/passpad/agent/internal/signal"
)

// RFC 8445's priorities for a reflexive address over UDP, and a lower one over TCP.
const publicUDPPriority, publicTCPPriority = 100<<24 | 0xffff<<8 | 255, 70<<24 | 0xffff<<8 | 255

var relatedAddress = regexp.MustCompile(`raddr \S+ rport \d+`)

// Route is the ways by which one generation of a peer connection may be made.
type Route struct {
	Media ice.UDPMux
	TCP   ice.TCPMux
	// Relays are for the host, and Servers for the guest's browser.
	Relays, Servers []signal.ICEServer
	// RelayOnly keeps every address of the host's from the guest.
	RelayOnly bool

	// mapped and forwarded lead through a router to the port: the first for UDP alone.
	mapped, forwarded netip.AddrPort
}

// Route is asked for each generation of a room member's connection, and never waits.
func (p *Port) Route(found Survey, relays []Relay, member string, now time.Time) Route {
	route := Route{RelayOnly: found.HideIP}
	for _, relay := range relays {
		route.Relays = append(route.Relays, relay.grant(member, now)...)
	}
	route.Servers = slices.Clone(route.Relays)
	if found.STUN != "" {
		route.Servers = append(route.Servers, signal.ICEServer{URLs: []string{"stun:" + found.STUN}})
	}
	if !found.HideIP {
		route.Media, route.TCP, route.mapped, route.forwarded = p.Media, p.tcp, found.mapped, found.forwarded()
	}
	return route
}

// Publish adds the public addresses to an offer. pion need not know them: what is sent there arrives at the port.
func (r Route) Publish(sdp string) string {
	var lines strings.Builder
	add := func(address netip.AddrPort, transport string, priority int, more string) {
		if address.IsValid() {
			fmt.Fprintf(&lines, "a=candidate:public%d 1 %s %d %s %d typ srflx raddr 0.0.0.0 rport 0%s\r\n",
				lines.Len(), transport, priority, address.Addr(), address.Port(), more)
		}
	}
	add(r.forwarded, "udp", publicUDPPriority, "")
	if r.mapped != r.forwarded {
		add(r.mapped, "udp", publicUDPPriority-256, "")
	}
	add(r.forwarded, "tcp", publicTCPPriority, " tcptype passive")
	return r.Conceal(strings.Replace(sdp, "a=mid:", lines.String()+"a=mid:", 1))
}

// Conceal blanks the address that a relay was reached from, in a candidate or a whole offer.
func (r Route) Conceal(text string) string {
	if !r.RelayOnly {
		return text
	}
	return relatedAddress.ReplaceAllString(text, "raddr 0.0.0.0 rport 0")
}
