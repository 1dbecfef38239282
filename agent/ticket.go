package agent

import (
	"crypto/subtle"

	"github.com/passpad/passpad/agent/internal/signal"
)

// redeemed knows a page that has spent its ticket, but whose socket dropped before the welcome brought its token.
func (vs *visits) redeemed(join signal.Message) (id, token string, ok bool) {
	proof := func(m signal.Message) []byte { return []byte(m.Ticket + "\x00" + m.Client + "\x00" + m.Page) }
	for _, v := range vs.all() {
		last := v.ticketed.Load()
		if last != nil && subtle.ConstantTimeCompare(proof(last.join), proof(join)) == 1 && join.Attempt > last.join.Attempt {
			return v.id, last.token, true
		}
	}
	return "", "", false
}
