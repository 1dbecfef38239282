package ingress

import (
	"errors"
	"fmt"
	"slices"

	"github.com/passpad/passpad/agent/internal/linkcheck"
	"github.com/passpad/passpad/agent/internal/netscope"
	"github.com/passpad/passpad/agent/internal/tunnel"
	"github.com/passpad/passpad/agent/model"
)

// linkBase is where the links lead at one moment, and what is known of that way.
type linkBase struct {
	url    string
	status model.LinkStatus
	// target is what should be tried.
	target linkcheck.Target
}

func (b linkBase) with(state model.LinkState, format string, values ...any) linkBase {
	b.status.State, b.status.Text = state, fmt.Sprintf(format, values...)
	return b
}

// checked sets the target, and the state by its last try. failure is a sentence with a %v for the cause.
func (b linkBase) checked(checker *linkcheck.Checker, target linkcheck.Target, failure string) linkBase {
	b.target = target
	switch result := checker.Result(target.URL); {
	case result.Works:
		return b.with(model.LinkWorking, "The link works: passpad has fetched its page through it.")
	case result.Err != nil:
		return b.with(model.LinkFailing, failure, result.Err)
	}
	return b.with(model.LinkStarting, "Trying the link.")
}

func (b linkBase) isWorkingTunnel() bool {
	return b.status.Via == model.ViaTunnel && b.status.State == model.LinkWorking
}

// base chooses the links' start.
func (s *state) base() linkBase {
	switch {
	case s.hub != nil:
		return s.hubBase()
	case s.PublicURL != "":
		return s.publicBase()
	case s.tunnel != nil:
		if status := s.tunnel.Status(); !errors.Is(status.Err, tunnel.ErrMissing) {
			return s.tunnelBase(status)
		}
	}
	return s.directBase()
}

func (s *state) hubBase() linkBase {
	b := linkBase{url: s.hub.URL(), status: model.LinkStatus{Via: model.ViaHub}}
	if s.hub.Err() != nil {
		return b.with(model.LinkFailing, "The link does not work until the hub takes this PC. Check the hub's address and key.")
	}
	return b.checked(s.checker, linkcheck.Target{URL: b.url, Hub: true}, "The hub's page does not open: %v. Check the hub's address.")
}

func (s *state) publicBase() linkBase {
	b := linkBase{url: s.PublicURL, status: model.LinkStatus{Via: model.ViaProxy}}
	target := linkcheck.Target{URL: b.url}
	if tunnel.IsQuick(b.url) { // the streamer may have only just started it
		target.Delay = tunnel.NameDelay
	}
	return b.checked(s.checker, target, "The link does not open from this PC: %v. Check the address, and that your tunnel or proxy runs.")
}

// tunnelBase keeps the links to this network whenever the tunnel does not work. The router's address is not used
// meanwhile, since it has no HTTPS.
func (s *state) tunnelBase(status tunnel.Status) linkBase {
	b := linkBase{url: s.localURL(), status: model.LinkStatus{Via: model.ViaTunnel}}
	switch {
	case status.Err != nil:
		return b.with(model.LinkFailing, "There is no internet link: %v.", status.Err)
	case status.URL == "":
		return b.with(model.LinkStarting, "Making the link. That takes about half a minute.")
	}
	b = b.checked(s.checker, linkcheck.Target{URL: status.URL}, "The tunnel's link does not open: %v. passpad keeps trying.")
	if b.status.State == model.LinkWorking {
		b.url = status.URL
	}
	return b
}

// directBase leads straight to the port. Many routers cannot be reached from inside by their public address, so a try
// that fails proves nothing.
func (s *state) directBase() linkBase {
	b := linkBase{url: s.directURL(), status: model.LinkStatus{Via: model.ViaRouter}}
	found := s.discovery.Result().Findings()
	switch {
	case netscope.OnInternet(b.url):
		if s.Internet {
			b = b.checked(s.checker, linkcheck.Target{URL: b.url}, "%v")
		}
		if b.status.State != model.LinkWorking {
			b = b.with(model.LinkUntested, "This link may work, but this PC cannot confirm it. Open it on a phone with Wi-Fi off.")
		}
		return b
	case !s.Internet && !s.UPnP:
		return linkBase{url: b.url, status: model.LinkStatus{State: model.LinkOff}}
	case !slices.ContainsFunc(found, func(f model.Finding) bool { return f.Step == "upnp" }):
		return b.with(model.LinkStarting, "Asking the router.")
	case s.tunnel != nil:
		return b.with(model.LinkFailing, "There is no internet link: the router opens no way in, and cloudflared is not installed.")
	}
	return b.with(model.LinkFailing, "There is no internet link: the router opens no way in.")
}

// scope goes by the address alone, unless the streamer has left it to passpad to find a way that can be tried.
func (s *state) scope(b linkBase) model.LinkScope {
	onInternet := netscope.OnInternet(b.url)
	if s.Internet && b.status.Via != model.ViaRouter {
		onInternet = b.status.State == model.LinkWorking && (onInternet || b.status.Via == model.ViaTunnel)
	}
	if onInternet {
		return model.ScopeInternet
	}
	return model.ScopeLocal
}
