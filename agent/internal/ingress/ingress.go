// Package ingress is how guests reach the host. It keeps the internet settings in force, makes the links from them,
// and hands over each guest's WebSocket, whether that comes straight to the port or through a hub.
//
// Each set of settings becomes a state, which owns the discovery, certificate, hub link and tunnel that they need.
// The links and findings are worked out from that state on demand. Each of its parts calls announce when it has news.
package ingress

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/passpad/passpad/agent/internal/events"
	"github.com/passpad/passpad/agent/internal/linkcheck"
	"github.com/passpad/passpad/agent/internal/netlimit"
	"github.com/passpad/passpad/agent/internal/reach"
	"github.com/passpad/passpad/agent/internal/room"
	"github.com/passpad/passpad/agent/internal/site"
	"github.com/passpad/passpad/agent/internal/tunnel"
	"github.com/passpad/passpad/agent/model"
)

// settleTime is the longest that links wait for a hub, a STUN server or a router.
const settleTime = 4 * time.Second

// Config connects a manager to the rest of the host.
type Config struct {
	Port  *reach.Port
	Codes *room.Codes
	// OverlayURL is the overlay's page on the console's port.
	OverlayURL string
	// Key is the seed of the host's Ed25519 key, by which a hub knows it.
	Key          []byte
	StateDir     string
	Proxies      model.Proxies
	AllowOrigins []string
	// OnBaseURL is called with the links' base before it is used, and whenever it may have changed.
	OnBaseURL func(base string)
	// LastTunnel is what OnTunnel was last given, in an earlier run. That is called with each new quick tunnel that works.
	LastTunnel string
	OnTunnel   func(url string)
	Events     *events.Bus
	Log        *slog.Logger
}

// Manager is safe for concurrent use, once [Manager.Start] has succeeded.
type Manager struct {
	cfg     Config
	current atomic.Pointer[state]

	// changing is held through each change of the settings.
	changing sync.Mutex
	closed   bool

	announcer   announcer
	checker     *linkcheck.Checker
	nameDelay   time.Duration
	lastTunnel  lastTunnel
	pictureless pictureless
	upgrader    site.Upgrader
	sockets     netlimit.Sockets
	publicHost  publicHost
	// serving is closed once serveCtx and handler are set.
	serving  chan struct{}
	serveCtx context.Context
	handler  Handler
}

// New returns a manager with no settings yet.
func New(cfg Config) *Manager {
	m := &Manager{
		cfg: cfg, nameDelay: tunnel.NameDelay, lastTunnel: lastTunnel{url: cfg.LastTunnel},
		upgrader: site.Upgrader{AllowOrigins: cfg.AllowOrigins, Log: cfg.Log}, serving: make(chan struct{}),
	}
	m.checker = linkcheck.New(m.announce)
	return m
}

// Start puts the first settings in force. After an error it may be called again. Otherwise [Manager.Close] must follow.
func (m *Manager) Start(settings model.Reach) error { return m.apply(settings, &state{}) }

// Change replaces the settings, and waits a few seconds for what they find. After an error the old ones hold.
// Otherwise it calls changed, before any other change can begin.
func (m *Manager) Change(ctx context.Context, settings model.Reach, changed func(before, after model.Reach)) error {
	m.changing.Lock()
	defer m.changing.Unlock()
	if m.closed {
		return errors.New("the host has stopped")
	}
	old := m.current.Load()
	if err := m.apply(settings, old); err != nil {
		return err
	}
	defer m.announce()
	if err := m.Settle(ctx); err != nil {
		return errors.Join(err, m.apply(old.Reach, m.current.Load()))
	}
	changed(old.Reach, m.current.Load().Reach)
	return nil
}

// apply puts settings in force in place of old, or changes nothing.
func (m *Manager) apply(settings model.Reach, old *state) error {
	settings, options, err := check(settings, old.Reach)
	if err != nil {
		return err
	}
	if settings.HideIP && settings.Hub == "" && m.cfg.Port.Owns(settings.PublicURL) {
		return errors.New("--public-url holds this machine's own address, which --hide-ip hides. Give a tunnel's URL, or use --hub")
	}
	next := &state{Reach: settings, discovery: old.discovery, checker: m.checker, cert: old.cert, hub: old.hub}
	if cfg := m.tlsConfig(settings); cfg != m.tlsConfig(old.Reach) {
		if next.cert, err = site.OpenCertificate(cfg); err != nil {
			return err
		}
	}
	if settings.Hub != old.Hub || settings.HubKey != old.HubKey {
		if next.hub, err = m.dialHub(settings); err != nil {
			next.closeUnusedBy(old)
			return err
		}
	}
	if old.discovery == nil || old.discovery.Result().Options != options {
		if old.discovery != nil {
			old.discovery.Close() // first, or it would remove its successor's port mapping
		}
		next.discovery = m.cfg.Port.Discover(options, m.announce)
	}
	next.tunnel = m.tunnelFor(settings, old.tunnel)
	m.cfg.OnBaseURL(next.base().url)
	m.current.Store(next)
	old.closeUnusedBy(next)
	return nil
}

// Settle waits briefly for the first findings. It fails only if they show that the settings cannot work.
func (m *Manager) Settle(ctx context.Context) error {
	ctx, stop := context.WithTimeout(ctx, settleTime)
	defer stop()
	now := m.current.Load()
	now.discovery.Await(ctx)
	if now.hub != nil && now.hub.Await(ctx) == nil && now.HideIP && !now.hasRelay() {
		return errors.New("--hide-ip needs a relay, and this hub offers none. Give --turn and --turn-secret, or use a hub with a relay")
	}
	return nil
}

// Close waits for the guests' sockets to end, and then leaves the hub, ends the tunnel and removes the router's mapping.
func (m *Manager) Close() {
	m.sockets.Close()
	m.changing.Lock()
	defer m.changing.Unlock()
	m.closed = true
	m.announcer.stop()
	m.pictureless.clear()
	m.current.Load().closeUnusedBy(&state{})
}

// HidesIP reports whether guests may connect through relays alone.
func (m *Manager) HidesIP() bool { return m.current.Load().HideIP }

// Route says by which addresses and relays a guest may connect.
func (m *Manager) Route(guest reach.Guest, caller Caller, now time.Time) reach.Route {
	if guest.From, guest.Dialled = caller.OwnIP(), caller.dialled; caller.maybeNeighbour {
		guest.From = caller.IP
	}
	current := m.current.Load()
	return m.cfg.Port.Route(current.discovery.Result(), current.relays(), guest, now)
}
