package ingress

import (
	"context"
	"crypto/tls"
	"net/http"
	"net/netip"

	"golang.org/x/sync/errgroup"

	"github.com/passpad/passpad/agent/internal/signal"
	"github.com/passpad/passpad/agent/internal/site"
)

// Handler serves one page's socket, and closes it. ctx ends when the host stops.
type Handler func(ctx context.Context, socket signal.Socket, caller Caller)

// Serve serves the guests' pages, with and without TLS, until ctx ends. Meanwhile it follows the machine's addresses
// and tries the links. It gives each socket to handler, on a goroutine that [Manager.Close] waits for.
func (m *Manager) Serve(ctx context.Context, handler Handler) error {
	servers, ctx := errgroup.WithContext(ctx)
	m.serveCtx, m.handler = ctx, handler
	close(m.serving)

	pages, routes := site.Pages(func() string { return m.current.Load().publicURL() }), http.NewServeMux()
	routes.HandleFunc("GET /", func(w http.ResponseWriter, r *http.Request) {
		if site.FileName(r) == "signal" { // whatever comes before it, since a proxy may or may not strip its prefix
			m.acceptSocket(w, r)
		} else {
			m.checker.Sign(w, r)
			pages.ServeHTTP(w, r)
		}
	})
	secure := tls.NewListener(m.cfg.Port.TLS, &tls.Config{GetConfigForClient: m.currentTLS})
	servers.Go(func() error { return site.Serve(ctx, m.cfg.Port.HTTP, routes, m.cfg.Log) })
	servers.Go(func() error { return site.Serve(ctx, secure, routes, m.cfg.Log) })
	servers.Go(func() error {
		m.cfg.Port.Follow(ctx, m.moved)
		return nil
	})
	servers.Go(func() error {
		m.checker.Run(ctx)
		return nil
	})
	return servers.Wait()
}

// moved follows a change of the machine's address or default route.
func (m *Manager) moved() {
	if hub := m.current.Load().hub; hub != nil {
		hub.Redial()
	}
	m.announce()
}

func (m *Manager) acceptSocket(w http.ResponseWriter, r *http.Request) {
	if !m.sockets.Begin(netip.Addr{}) {
		http.Error(w, signal.ErrHostClosed.Message, http.StatusServiceUnavailable)
		return
	}
	socket, err := m.upgrader.Accept(w, r, m.current.Load().publicURL())
	if err != nil {
		m.sockets.End(netip.Addr{})
		return
	}
	// The request and its deep stack are let go, since thousands of watchers may stay for hours.
	caller := m.callerOf(m.serveCtx, r)
	go func() {
		defer m.sockets.End(netip.Addr{})
		m.handler(m.serveCtx, socket, caller)
	}()
}
