package ingress

import (
	"net"
	"slices"
	"strconv"
	"strings"

	"github.com/passpad/passpad/agent/internal/linkcheck"
	"github.com/passpad/passpad/agent/internal/reach"
	"github.com/passpad/passpad/agent/internal/site"
	"github.com/passpad/passpad/agent/internal/tunnel"
	"github.com/passpad/passpad/agent/model"
)

// state is one set of internet settings at work. It never changes, and hands the parts that still fit to the next.
type state struct {
	model.Reach
	discovery *reach.Discovery
	checker   *linkcheck.Checker
	// These are nil unless they were asked for.
	cert   *site.Certificate
	hub    *hubConn
	tunnel *tunnel.Tunnel
}

// closeUnusedBy stops the parts that next does not use.
func (s *state) closeUnusedBy(next *state) {
	if s.hub != nil && s.hub != next.hub {
		s.hub.close()
	}
	if s.tunnel != nil && s.tunnel != next.tunnel {
		s.tunnel.Close()
	}
	if s.cert != nil && s.cert != next.cert {
		s.cert.Close()
	}
	if s.discovery != nil && s.discovery != next.discovery {
		s.discovery.Close()
	}
}

// publicURL is the tunnel or proxy in front of the port, if there is one.
func (s *state) publicURL() string {
	if s.tunnel != nil {
		return s.tunnel.Status().URL
	}
	return s.PublicURL
}

func (s *state) localURL() string { return "http://" + s.discovery.Result().Local().String() + "/" }

// directURL is the port's best address.
func (s *state) directURL() string {
	address := s.discovery.Result().Address()
	switch {
	case s.Domain != "":
		return "https://" + strings.TrimSuffix(net.JoinHostPort(s.Domain, strconv.Itoa(int(address.Port()))), ":443") + "/"
	case s.cert != nil:
		return "https://" + address.String() + "/"
	}
	return "http://" + address.String() + "/"
}

func (s *state) relays() []reach.Relay {
	return []reach.Relay{{URLs: s.TURN, Secret: s.TURNSecret}, s.hub.relay()}
}

func (s *state) hasRelay() bool { return slices.ContainsFunc(s.relays(), reach.Relay.Usable) }
