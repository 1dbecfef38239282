package ingress

import (
	"context"
	"net/netip"
	"sync"

	"github.com/passpad/passpad/agent/internal/hublink"
	"github.com/passpad/passpad/agent/internal/netscope"
	"github.com/passpad/passpad/agent/internal/reach"
	"github.com/passpad/passpad/agent/internal/room"
	"github.com/passpad/passpad/agent/internal/signal"
	"github.com/passpad/passpad/agent/model"
)

// hubConn is a link to a hub, and the goroutine that keeps it up. Its own methods take nil for no hub.
type hubConn struct {
	*hublink.Link
	close func()
}

func (m *Manager) dialHub(settings model.Reach) (*hubConn, error) {
	if settings.Hub == "" {
		return nil, nil
	}
	link, err := hublink.New(hublink.Config{URL: settings.Hub, HostKey: settings.HubKey, Seed: m.cfg.Key, Serve: m.serveHubSocket, OnChange: m.announce})
	if err != nil {
		return nil, err
	}
	var running sync.WaitGroup
	ctx, stop := context.WithCancel(context.Background())
	hub := &hubConn{link, func() {
		stop()
		running.Wait()
	}}
	hub.setCodes(m.cfg.Codes)
	running.Go(func() { link.Run(ctx) })
	return hub, nil
}

func (h *hubConn) setCodes(codes *room.Codes) {
	if h != nil {
		h.SetCodes(codes.Code(room.PlayLink), codes.Code(room.WatchLink), codes.Code(room.QueueLink))
	}
}

func (h *hubConn) relay() (relay reach.Relay) {
	if h != nil {
		relay.URLs, relay.Secret, relay.Prefix = h.Relay()
		relay.Hub = true
	}
	return relay
}

// serveHubSocket holds a socket that comes early until [Manager.Serve] has begun.
func (m *Manager) serveHubSocket(ctx context.Context, socket signal.Socket, from netip.Addr) {
	select {
	case <-m.serving:
		if m.sockets.Begin(netip.Addr{}) {
			defer m.sockets.End(netip.Addr{})
			// The link to the hub outlasts the host's stop, so that its pages can be told.
			ctx, stop := context.WithCancelCause(ctx)
			defer stop(nil)
			defer context.AfterFunc(m.serveCtx, func() { stop(context.Cause(m.serveCtx)) })()
			m.handler(ctx, socket, m.hubCaller(socket, from))
			return
		}
	case <-ctx.Done():
	}
	signal.Open(ctx, socket).Close(signal.ErrHostClosed)
}

func (m *Manager) hubCaller(socket signal.Socket, from netip.Addr) Caller {
	// A hub on the internet that names a private address may have named a proxy in front of itself.
	proxy := netscope.Private(from) && netscope.OnInternet(m.current.Load().Hub)
	return Caller{IP: from, IsProxy: proxy, PlayersOnly: hublink.NearlyFull(socket), maybeNeighbour: proxy && !netscope.LikelyGateway(from)}
}
