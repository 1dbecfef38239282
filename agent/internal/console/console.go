// Package console is the streamer's side of the host: an API on loopback, behind a token, and its metrics.
package console

import (
	"crypto/rand"
	"crypto/subtle"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strings"

	"github.com/passpad/passpad/agent/internal/reach"
)

// Console is a bound address and the token that opens it.
type Console struct {
	Listener net.Listener
	Token    string
}

// Open binds a loopback address. It refuses any other, since the token travels in the clear.
func Open(address string) (*Console, error) {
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
		return nil, reach.Explain(err, address, "--console")
	}
	return &Console{Listener: listener, Token: rand.Text()}, nil
}

// URL is the console's own address.
func (c *Console) URL() string { return "http://" + c.Listener.Addr().String() + "/" }

// APIURL is what the calls' paths are appended to.
func (c *Console) APIURL() string { return c.URL() + "api" }

// Handler serves the API's calls, whose patterns are relative to APIURL, to those who have the token.
// The metrics need none.
func (c *Console) Handler(calls, metrics http.Handler) http.Handler {
	mux := http.NewServeMux()
	mux.Handle("/api/", c.guard(http.StripPrefix("/api", calls)))
	mux.Handle("GET /metrics", loopbackOnly(metrics))
	mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, _ *http.Request) {
		_, _ = fmt.Fprintf(w, "passpad is running. Its API is at %s, with the token that --json prints.\n", c.APIURL())
	})
	return mux
}

func (c *Console) guard(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
		if !strings.EqualFold(scheme, "Bearer") || subtle.ConstantTimeCompare([]byte(strings.TrimSpace(token)), []byte(c.Token)) != 1 {
			w.Header().Set("WWW-Authenticate", "Bearer")
			Fail(w, http.StatusUnauthorized, "the token is missing or wrong: send the ready event's token as Authorization: Bearer TOKEN")
			return
		}
		next.ServeHTTP(w, r)
	})
}

// loopbackOnly keeps out a web page whose own name has been pointed at this PC (DNS rebinding).
// Any port will do, since a tunnel may change it.
func loopbackOnly(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		name := (&url.URL{Host: r.Host}).Hostname()
		if !strings.EqualFold(name, "localhost") && !net.ParseIP(name).IsLoopback() {
			Fail(w, http.StatusForbidden, "the Host header names another machine: ask for 127.0.0.1 or localhost")
			return
		}
		next.ServeHTTP(w, r)
	})
}

// Reply answers a call with JSON.
func Reply(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Cache-Control", "no-store")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // fails only if the caller has gone
}

// Fail answers a call with the cause of its failure.
func Fail(w http.ResponseWriter, status int, message string) {
	Reply(w, status, map[string]string{"error": message})
}
