package hub

import (
	"context"
	"net/http"
	"net/netip"
	"path"

	"github.com/coder/websocket"

	"github.com/passpad/passpad/agent/internal/hubwire"
	"github.com/passpad/passpad/agent/internal/site"
)

// routes match only the end of a path, since a proxy may or may not strip its prefix. Sockets last until ctx ends.
func (h *Hub) routes(ctx context.Context) http.Handler {
	pages := site.Pages(func() string { return h.cfg.PublicURL })
	mux := http.NewServeMux()
	mux.HandleFunc("GET /", func(w http.ResponseWriter, r *http.Request) {
		name := site.FileName(r)
		if name != "host" && name != "signal" || r.Header.Get("Upgrade") == "" {
			pages.ServeHTTP(w, r)
			return
		}
		from := site.ClientIP(r, func(proxy netip.Addr) bool { return proxy.IsLoopback() && h.cfg.PublicURL != "" })
		if !h.sockets.Begin(from) {
			http.Error(w, "Too many connections are open from your address. Close some.", http.StatusTooManyRequests)
			return
		}
		serve, err := h.upgrade(w, r, from)
		if err != nil {
			h.sockets.End(from)
			return
		}
		// A goroutine of its own lets the request, and the deep stack that parsed it, be freed.
		go func() {
			defer h.sockets.End(from)
			serve(ctx)
		}()
	})
	return mux
}

func (h *Hub) upgrade(w http.ResponseWriter, r *http.Request, from netip.Addr) (serve func(context.Context), _ error) {
	if site.FileName(r) == "host" {
		socket, err := websocket.Accept(w, r, nil)
		return func(ctx context.Context) { h.serveHost(ctx, hubwire.NewConn(socket), from) }, err
	}
	address := addressIn(r.URL.Path)
	socket, err := h.upgrader.Accept(w, r, h.cfg.PublicURL)
	return func(ctx context.Context) { h.serveGuest(ctx, socket, from, address) }, err
}

// addressIn reads .../r/ADDRESS/signal. It is empty for the hub's own page.
func addressIn(socketPath string) hubwire.Address {
	page := path.Dir(socketPath)
	if address, ok := hubwire.ParseAddress(path.Base(page)); ok && path.Base(path.Dir(page)) == "r" {
		return address
	}
	return ""
}
