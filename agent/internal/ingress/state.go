package ingress

import (
	"fmt"
	"net"
	"slices"
	"strconv"
	"strings"

	"github.com/passpad/passpad/agent/internal/linkcheck"
	"github.com/passpad/passpad/agent/internal/netscope"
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

func (s *state) findings(link model.LinkStatus) []model.Finding {
	all := []model.Finding{}
	for _, finding := range s.discovery.Result().Findings() {
		if finding.Step != "carrier-nat" || link.Via == model.ViaRouter || link.State == model.LinkOff { // else the fix is in use
			all = append(all, finding)
		}
	}
	add := func(step string, ok bool, format string, values ...any) {
		all = append(all, model.Finding{Step: step, OK: ok, Text: fmt.Sprintf(format, values...)})
	}
	if s.PublicURL != "" && s.hub == nil {
		if !s.Internet && s.STUN == "" && s.PublicIP == "" && !s.UPnP && !s.hasRelay() && netscope.OnInternet(s.PublicURL) && !s.onInternet() {
			add("public-url", false, "--public-url carries only the page. For the picture to reach other networks, add --stun or --turn.")
		} else {
			add("public-url", true, "Public URL: it must lead to the guests' port, and pass WebSockets.")
		}
	}
	if len(s.TURN) > 0 {
		add("turn", true, "TURN: guests are offered %s.", strings.Join(s.TURN, ", "))
	}
	if s.hub != nil {
		if err := s.hub.Err(); err != nil {
			add("hub", false, "Hub: %s. The links work once it is reached.", strings.TrimSuffix(err.Error(), "."))
		} else {
			add("hub", true, "Hub: connected.")
		}
	}
	if s.HideIP && s.hasRelay() {
		add("hide-ip", true, "Your address is hidden: guests connect through the relay alone.")
	} else if s.HideIP {
		add("hide-ip", false, "Nobody can connect under --hide-ip until the hub gives a relay, or --turn names one.")
	}
	return append(all, s.linkFindings(link)...)
}

func (s *state) onInternet() bool {
	return netscope.OnInternet("//" + s.discovery.Result().Address().String())
}
