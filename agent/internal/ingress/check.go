package ingress

import (
	"errors"
	"slices"
	"strings"

	"github.com/passpad/passpad/agent/internal/reach"
	"github.com/passpad/passpad/agent/internal/site"
	"github.com/passpad/passpad/agent/model"
)

// check returns the settings as they will be used. Its errors name the flags of passpad host.
func check(r, old model.Reach) (_ model.Reach, options reach.Options, _ error) {
	var problems [6]error
	options.PublicIP, options.AutoIP, problems[0] = reach.ParsePublicIP(r.PublicIP)
	r.STUN, problems[1] = reach.ParseSTUN(r.STUN)
	r.PublicURL, problems[2] = reach.ParsePublicURL(r.PublicURL)
	r.Domain, r.Hub = site.NormalizeDomain(r.Domain), strings.TrimSpace(r.Hub)
	if r.HubKey == "" && r.Hub == old.Hub {
		r.HubKey = old.HubKey
	}
	if r.TURNSecret == "" && slices.Equal(r.TURN, old.TURN) {
		r.TURNSecret = old.TURNSecret
	}
	var relay reach.Relay
	relay, problems[3] = reach.ParseRelay(r.TURN, r.TURNSecret)
	problems[4] = checkHideIP(r)
	r.TURN, r.TURNSecret = relay.URLs, relay.Secret
	options.STUN, options.UPnP, options.HideIP = r.STUN, r.UPnP, r.HideIP
	if plan := planFor(r); r.Internet {
		options.STUN, options.UPnP = plan.STUN, plan.Router
	}
	if options.AutoIP && options.STUN == "" {
		problems[5] = errors.New("--public-ip auto takes the address from a STUN server. Give --stun too")
	}
	return r, options, errors.Join(problems[:]...)
}

func checkHideIP(r model.Reach) error {
	switch {
	case !r.HideIP:
		return nil
	case r.Hub == "" && r.PublicURL == "":
		return errors.New("--hide-ip needs links that do not lead straight here. Give --hub, or --turn and a tunnel's --public-url")
	case r.Hub == "" && len(r.TURN) == 0:
		return errors.New("--hide-ip needs a relay for the picture. Give --turn and --turn-secret, or --hub")
	case r.PublicIP != "" || r.UPnP || r.Domain != "":
		return errors.New("--public-ip, --upnp and --domain publish the address that --hide-ip hides. Leave them out")
	}
	return nil
}
