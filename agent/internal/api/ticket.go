package api

import (
	"crypto/rand"
	"crypto/subtle"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/passpad/passpad/agent/internal/fifo"
)

const (
	// ticketLife leaves time for a browser's first start.
	ticketLife = time.Minute
	// maxTickets can be good at once. Another voids the oldest.
	maxTickets = 16
)

// tickets are the codes of one-time links. They are safe for concurrent use.
type tickets struct {
	mu     sync.Mutex
	unused []ticket
}

type ticket struct {
	code   string
	lapses time.Time
}

func (t *tickets) issue(now time.Time) (code string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	code = rand.Text()
	t.unused = fifo.Append(t.unused, ticket{code, now.Add(ticketLife)}, maxTickets)
	return code
}

// redeem uses a code up, if it is good and its bearer is allowed.
func (t *tickets) redeem(code string, now time.Time, allowed func() bool) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	at := slices.IndexFunc(t.unused, func(good ticket) bool {
		return subtle.ConstantTimeCompare([]byte(code), []byte(good.code)) == 1 && now.Before(good.lapses)
	})
	if at < 0 || !allowed() {
		return false
	}
	t.unused = slices.Delete(t.unused, at, at+1)
	return true
}

// OneTimeURL opens the console once, within a minute. It holds no token, so it can be another program's argument, which
// every user of the machine can read.
func (s *Server) OneTimeURL() string { return s.base() + "open/" + s.tickets.issue(time.Now()) }

func (s *Server) giveOneTimeURL(w http.ResponseWriter, _ *http.Request) {
	reply(w, http.StatusOK, map[string]string{"url": s.OneTimeURL()})
}

func (s *Server) openOnce(w http.ResponseWriter, r *http.Request) {
	// Another user's script would be quicker than the browser.
	if !s.tickets.redeem(r.PathValue("code"), time.Now(), func() bool { return !fromAnotherUser(r) }) {
		http.Error(w, "This link opens the console only once, within a minute, for the user who runs passpad.\n"+
			"For a link that lasts, see passpad's terminal, or run: passpad links", http.StatusGone)
		return
	}
	w.Header().Set("Location", "/#"+s.Token)
	w.WriteHeader(http.StatusSeeOther)
}
