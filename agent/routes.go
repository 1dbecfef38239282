package agent

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"time"

	"github.com/passpad/passpad/agent/internal/console"
	"github.com/passpad/passpad/agent/internal/site"
)

const (
	requestTimeout = 10 * time.Second
	idleTimeout    = 30 * time.Second
	maxHeaderBytes = 16 << 10
)

// guestRoutes go by the last part of a path alone, since a proxy may or may not strip its prefix.
func (h *Host) guestRoutes(ctx context.Context) http.Handler {
	pages := site.Pages()
	mux := http.NewServeMux()
	mux.HandleFunc("GET /", func(w http.ResponseWriter, r *http.Request) {
		if site.Name(r) == "signal" {
			h.serveGuest(ctx, w, r)
		} else {
			pages.ServeHTTP(w, r)
		}
	})
	return mux
}

func (h *Host) consoleRoutes() http.Handler {
	return h.console.Handler(console.Routes{Calls: h.apiRoutes(), Metrics: metricsHandler(h.Room), Overlay: http.HandlerFunc(h.serveOverlay)})
}

// serve answers requests until ctx ends, which also ends the context of each.
func (h *Host) serve(ctx context.Context, listener net.Listener, routes http.Handler) error {
	server := &http.Server{
		Handler: routes, BaseContext: func(net.Listener) context.Context { return ctx },
		ReadTimeout: requestTimeout, WriteTimeout: idleTimeout, IdleTimeout: idleTimeout, MaxHeaderBytes: maxHeaderBytes,
		ErrorLog: slog.NewLogLogger(h.cfg.Log.Handler(), slog.LevelDebug),
	}
	defer context.AfterFunc(ctx, func() { _ = server.Close() })()
	if err := server.Serve(listener); ctx.Err() == nil {
		return errors.Join(fmt.Errorf("serving %s: %w", listener.Addr(), err), server.Close())
	}
	return nil
}
