// Package api is the HTTP server on the console's port: the streamer's pages, the API behind its token, the overlay's
// state and the metrics. It listens on loopback alone.
package api

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/url"
	"strings"

	"github.com/passpad/passpad/agent/internal/site"
	"github.com/passpad/passpad/internal/neterr"
	"github.com/passpad/passpad/webclient"
)

// Server is a bound address and the token that opens it.
type Server struct {
	Listener net.Listener
	Token    string
	tickets  tickets
	// bookmarkKey outlasts the token. It is empty until [Server.AllowBookmarks].
	bookmarkKey string
}

// Open binds a loopback address. It refuses any other, since the token travels in the clear.
func Open(address string) (*Server, error) {
	want, err := net.ResolveTCPAddr("tcp", address)
	if err != nil {
		return nil, fmt.Errorf("%q is not an address for the console (%w): give --console a form such as 127.0.0.1:47801", address, err)
	}
	if want.IP == nil {
		want.IP = net.IPv4(127, 0, 0, 1)
	}
	if !want.IP.IsLoopback() {
		return nil, fmt.Errorf("the console controls this PC, so it cannot listen on %s: give --console a loopback address such as 127.0.0.1:47801", address)
	}
	listener, err := net.ListenTCP("tcp", want)
	if err != nil {
		return nil, neterr.ExplainListen(err, address, "--console")
	}
	return &Server{Listener: listener, Token: rand.Text()}, nil
}

func (s *Server) base() string { return "http://" + s.Listener.Addr().String() + "/" }

// URL opens the console, token and all.
func (s *Server) URL() string { return s.base() + "#" + s.Token }

// APIURL is what the calls' paths are appended to.
func (s *Server) APIURL() string { return s.base() + "api" }

// OverlayURL is the stream overlay's page, which a secret of its own follows.
func (s *Server) OverlayURL() string { return s.base() + "overlay.html" }

// Serve answers until ctx ends.
func (s *Server) Serve(ctx context.Context, parts *Parts, log *slog.Logger) error {
	metrics := metricsHandler(parts.Report.Room, parts.Input.PadTimeouts)
	return site.Serve(ctx, s.Listener, s.handler(routes{parts.calls(), metrics, http.HandlerFunc(parts.serveOverlay)}), log)
}

// routes are what is served beside the pages, which hold no secret. Calls need the token, Metrics need none, and Overlay
// checks its own.
type routes struct{ Calls, Metrics, Overlay http.Handler }

// handler answers only this machine's own pages and programs.
func (s *Server) handler(routes routes) http.Handler {
	mux := http.NewServeMux()
	mux.Handle("/api/", s.guard(http.StripPrefix("/api", routes.Calls)))
	mux.Handle("POST /api/console-link", s.guard(http.HandlerFunc(s.giveOneTimeURL)))
	mux.Handle("GET /api/bookmark", s.guard(http.HandlerFunc(s.giveBookmarkKey)))
	mux.HandleFunc("GET /open/{code}", s.openOnce)
	mux.HandleFunc("GET /sign-in", s.signIn)
	mux.Handle("GET /metrics", routes.Metrics)
	mux.Handle("GET /overlay/state", routes.Overlay)
	mux.Handle("/", http.FileServerFS(webclient.ConsoleFiles()))
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy", "default-src 'self'; img-src 'self' data: blob:; frame-ancestors 'none'")
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Cache-Control", "no-store")
		// A page elsewhere may have pointed its own name at this PC. Any port will do, since a tunnel may change it.
		name, origin := (&url.URL{Host: r.Host}).Hostname(), r.Header.Get("Origin")
		switch {
		case !strings.EqualFold(name, "localhost") && !net.ParseIP(name).IsLoopback():
			fail(w, http.StatusForbidden, "the Host header names another machine: ask for 127.0.0.1 or localhost")
		case origin != "" && !strings.EqualFold(origin, "http://"+r.Host):
			fail(w, http.StatusForbidden, "the Origin header names another site: only the console's own page may call from a browser")
		default:
			mux.ServeHTTP(w, r)
		}
	})
}

// bearer returns the secret in a request's Authorization header, or nothing.
func bearer(r *http.Request) string {
	if scheme, secret, _ := strings.Cut(r.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") {
		return strings.TrimSpace(secret)
	}
	return ""
}

func (s *Server) guard(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if subtle.ConstantTimeCompare([]byte(bearer(r)), []byte(s.Token)) != 1 {
			w.Header().Set("WWW-Authenticate", "Bearer")
			fail(w, http.StatusUnauthorized, "the token is missing or wrong: send the ready event's token as Authorization: Bearer TOKEN")
			return
		}
		next.ServeHTTP(w, r)
	})
}
