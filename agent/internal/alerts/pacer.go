package alerts

import (
	"slices"
	"time"

	"golang.org/x/time/rate"

	"github.com/passpad/passpad/agent/internal/fifo"
)

// kind is what an alert is about, the most urgent first.
type kind int

const (
	knock kind = iota
	drop
	hand
	join
	watch
	kinds
)

const (
	// minGap lies between any two alerts.
	minGap = 3 * time.Second
	// maxPending is more than can be in the room at once.
	maxPending = 8192
)

// limits give each kind a budget of its own, so that an audience cannot use up the alerts for knocks.
var limits = [kinds]struct {
	// delay gathers those who come together, and lets a reload pass without being called a drop.
	delay, every time.Duration
	burst        int
}{
	knock: {300 * time.Millisecond, 30 * time.Second, 4},
	drop:  {2 * time.Second, time.Minute, 3},
	hand:  {300 * time.Millisecond, time.Minute, 3},
	join:  {300 * time.Millisecond, time.Minute, 4},
	watch: {time.Second, 5 * time.Minute, 2},
}

// pacer decides when the streamer is alerted, and of whom. Those who come while it holds back share the next alert.
type pacer struct {
	budgets    [kinds]*rate.Limiter
	pending    [kinds][]string
	gathered   [kinds]time.Time
	quietUntil time.Time
}

func newPacer() *pacer {
	p := &pacer{}
	for k, limit := range limits {
		p.budgets[k] = rate.NewLimiter(rate.Every(limit.every), limit.burst)
	}
	return p
}

func (p *pacer) note(k kind, guest string, now time.Time) {
	pending := p.pending[k]
	if len(pending) == 0 {
		p.gathered[k] = now.Add(limits[k].delay)
	}
	p.pending[k] = fifo.Append(pending, guest, maxPending)
}

func (p *pacer) idle() bool {
	return !slices.ContainsFunc(p.pending[:], func(guests []string) bool { return len(guests) > 0 })
}

// take returns the guests of the alert that is due, if one is. It leaves out those of whom it no longer holds.
func (p *pacer) take(now time.Time, holds func(kind, string) bool) (kind, []string) {
	for k := range kinds {
		if now.Before(p.quietUntil) || now.Before(p.gathered[k]) || p.budgets[k].TokensAt(now) < 1 {
			continue
		}
		seen := map[string]bool{}
		guests := slices.DeleteFunc(p.pending[k], func(guest string) bool {
			repeated := seen[guest]
			seen[guest] = true
			return repeated || !holds(k, guest)
		})
		if p.pending[k] = nil; len(guests) > 0 {
			p.budgets[k].AllowN(now, 1)
			p.quietUntil = now.Add(minGap)
			return k, guests
		}
	}
	return 0, nil
}
