// Package hub is a public meeting point for hosts that cannot be reached. It serves the guest's page, forwards each
// guest's messages over the connection that their host has opened, and runs STUN and TURN.
//
// The host owns the room. It sends again all that a hub keeps, so a hub may restart or be one of several.
package hub

import (
	"context"
	"fmt"
	"net"
	"net/netip"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/passpad/passpad/agent/hub/internal/relay"
	"github.com/passpad/passpad/agent/internal/hubwire"
	"github.com/passpad/passpad/agent/internal/netlimit"
	"github.com/passpad/passpad/agent/internal/peer"
	"github.com/passpad/passpad/agent/internal/room"
	"github.com/passpad/passpad/agent/internal/site"
	"github.com/passpad/passpad/internal/wake"
)

const sweepInterval = time.Second

// Hub is one server.
type Hub struct {
	cfg         Config
	hostKeys    []hubwire.HostKey
	certificate *site.Certificate // nil without TLS
	upgrader    site.Upgrader
	port        *port
	relay       *relay.Server
	rooms       *directory
	mesh        *mesh // nil without Redis

	sockets                netlimit.Sockets // counts by the address that a proxy forwards
	claims, joins, guesses netlimit.Limiter
}

// Listen checks a configuration and binds its port. Call [Hub.Run] exactly once after it, since that frees the port.
func Listen(cfg Config) (_ *Hub, err error) {
	cfg = cfg.withDefaults()
	if err = cfg.check(); err != nil {
		return nil, err
	}
	if cfg.AllowOrigins, err = site.OriginPatterns(cfg.AllowOrigins); err != nil {
		return nil, err
	}
	h := &Hub{
		hostKeys: cfg.hostKeys(), rooms: newDirectory(cfg.MaxRooms), sockets: netlimit.Sockets{PerNetwork: maxConnsPerNetwork},
		upgrader: site.Upgrader{AllowOrigins: cfg.AllowOrigins, Log: cfg.Log},
		claims:   netlimit.Limiter{Burst: 2 * maxRoomsPerNetwork, Every: 2 * time.Second},
		joins:    netlimit.Limiter{Burst: 2 * room.MaxGuests, Every: time.Second / 4},
		guesses:  netlimit.Limiter{Burst: 20, Every: time.Second},
	}
	cfg.HostKeys = nil
	h.cfg = cfg
	defer func() {
		if err != nil {
			h.close()
		}
	}()
	if cfg.Redis != "" {
		if h.mesh, err = newMesh(cfg, h.rooms); err != nil {
			return nil, err
		}
	}
	h.certificate, err = site.OpenCertificate(site.TLSConfig{
		Cert: cfg.TLSCert, Key: cfg.TLSKey, Domain: cfg.Domain, Directory: cfg.ACMEDirectory, CA: cfg.ACMECA,
		Email: cfg.ACMEEmail, StateDir: cfg.StateDir, Log: cfg.Log,
	})
	if err != nil {
		return nil, err
	}
	if h.port, err = openPort(cfg.Listen, h.certificate); err != nil {
		return nil, err
	}
	h.relay, err = relay.Start(relay.Config{
		Packets: h.port.packets, Streams: h.port.turn, TLS: h.certificate != nil, PublicIP: cfg.PublicIP,
		FirstPort: cfg.FirstRelayPort, LastPort: cfg.LastRelayPort, Private: cfg.RelayPrivate,
		Allocations: cfg.RelayAllocations, Bitrate: cfg.RelayBitrate,
		IsOpen: func(address hubwire.Address) bool { return h.rooms.host(address) != nil },
		Now:    cfg.now, Logs: peer.Logs(cfg.Log),
	})
	if err != nil {
		return nil, err
	}
	return h, nil
}

// URL is the hub's own page, which is what hosts dial.
func (h *Hub) URL() string {
	if h.cfg.PublicURL != "" {
		return h.cfg.PublicURL
	}
	name, scheme, defaultPort := h.RelayIP().String(), "http://", ":80"
	if h.cfg.Domain != "" {
		name = h.cfg.Domain
	}
	if h.cfg.Domain != "" || h.cfg.TLSCert != "" {
		scheme, defaultPort = "https://", ":443"
	}
	return scheme + strings.TrimSuffix(net.JoinHostPort(name, fmt.Sprint(h.port.number)), defaultPort) + "/"
}

// RelayIP is the address that the relay gives its allocations.
func (h *Hub) RelayIP() netip.Addr { return h.relay.IP() }

// Run serves until ctx ends, and returns once every socket is closed.
func (h *Hub) Run(ctx context.Context) error {
	defer h.close()
	defer h.sockets.Close()
	parts, ctx := errgroup.WithContext(ctx)
	routes := h.routes(ctx)
	for _, listener := range h.port.pages {
		parts.Go(func() error { return site.Serve(ctx, listener, routes, h.cfg.Log) })
	}
	if h.mesh != nil {
		parts.Go(func() error {
			h.mesh.run(ctx)
			return nil
		})
	}
	wake.Every(ctx, sweepInterval, h.sweep)
	return parts.Wait()
}

func (h *Hub) sweep() {
	for _, expired := range h.rooms.sweep(h.cfg.now()) {
		expired.close(hubwire.ErrExpired)
	}
}

func (h *Hub) close() {
	if h.port != nil {
		h.port.close()
	}
	if h.relay != nil {
		h.relay.Close()
	}
	if h.certificate != nil {
		h.certificate.Close()
	}
	if h.mesh != nil {
		h.mesh.cluster.Close()
	}
}
