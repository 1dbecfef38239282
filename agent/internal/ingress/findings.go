package ingress

import (
	"fmt"
	"strings"

	"github.com/passpad/passpad/agent/internal/netscope"
	"github.com/passpad/passpad/agent/internal/tunnel"
	"github.com/passpad/passpad/agent/model"
)

// findings say, step by step, what works and what the streamer can do about the rest.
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
		if !s.Internet && s.STUN == "" && s.PublicIP == "" && !s.UPnP && !s.hasRelay() && netscope.OnInternet(s.PublicURL) && !s.portIsPublic() {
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

func (s *state) portIsPublic() bool {
	return netscope.Public(s.discovery.Result().Address().Addr())
}

// linkFindings leave out a way that was neither tried nor sought.
func (s *state) linkFindings(status model.LinkStatus) (all []model.Finding) {
	if s.Internet || s.hub != nil || s.PublicURL != "" {
		all = append(all, model.Finding{Step: "link", OK: status.State != model.LinkFailing, Text: status.Text})
	}
	if s.tunnel == nil || status.Via == model.ViaTunnel {
		return all
	}
	if how := tunnel.Installation(); how != nil {
		text := strings.TrimSpace("A link with HTTPS needs the program cloudflared. " + how.Text + " " + how.URL)
		all = append(all, model.Finding{Step: "cloudflared", Text: text})
	}
	return all
}
