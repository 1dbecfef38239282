package site

import (
	"log/slog"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/passpad/passpad/agent/internal/signal"
)

// Any page on the web can cause a warning, so there are few, and each is short.
const maxWarnings, maxOriginBytes = 8, 100

// Upgrader accepts the WebSockets of guests' pages. It is safe for concurrent use.
type Upgrader struct {
	// AllowOrigins, from [OriginPatterns], are the other sites whose pages may join.
	AllowOrigins []string
	// Log is warned once of each site that is refused.
	Log *slog.Logger

	mu     sync.Mutex
	warned []string
}

// Accept takes a page that came from this server, directly or through publicURL, or from an allowed site.
// On failure it has answered the request.
func (u *Upgrader) Accept(w http.ResponseWriter, r *http.Request, publicURL string) (signal.Socket, error) {
	socket, err := signal.Accept(w, r, append(proxyOrigins(r, publicURL), u.AllowOrigins...)...)
	// The WebSocket library has no error value for this.
	if err != nil && strings.Contains(err.Error(), "is not authorized for Host") {
		u.warn(r.Header.Get("Origin"))
	}
	return socket, err
}

func (u *Upgrader) warn(origin string) {
	if _, ok := originPattern(origin); !ok || len(origin) > maxOriginBytes {
		return
	}
	u.mu.Lock()
	defer u.mu.Unlock()
	if len(u.warned) < maxWarnings && !slices.Contains(u.warned, origin) {
		u.warned = append(u.warned, origin)
		u.Log.Warn("a page on another site was refused. If that site is yours, start with --allow-origin and its address", "origin", origin)
	}
}
