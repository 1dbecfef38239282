package room

import (
	"maps"
	"net/netip"
	"sync"
	"time"

	"golang.org/x/time/rate"
)

const (
	guessBurst    = 20
	guessInterval = time.Second
	maxGuessers   = 4096
)

// Guesses rations wrong codes by address. The zero value is ready, and safe for concurrent use.
type Guesses struct {
	mu      sync.Mutex
	budgets map[netip.Prefix]*rate.Limiter
	crowd   *rate.Limiter // shared by all who find the table full
}

// Try records an attempt, and reports whether its result may be told. Over the ration even a right code is
// refused, since an answer would let the guessing go on.
func (g *Guesses) Try(from netip.Addr, right bool, now time.Time) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	budget := g.budget(Network(from), now)
	if right {
		return budget.TokensAt(now) >= 1
	}
	return budget.AllowN(now, 1)
}

func (g *Guesses) budget(from netip.Prefix, now time.Time) *rate.Limiter {
	if g.budgets == nil {
		g.budgets, g.crowd = map[netip.Prefix]*rate.Limiter{}, newBudget()
	}
	if budget := g.budgets[from]; budget != nil {
		return budget
	}
	if len(g.budgets) >= maxGuessers {
		maps.DeleteFunc(g.budgets, func(_ netip.Prefix, b *rate.Limiter) bool { return b.TokensAt(now) >= guessBurst })
	}
	if len(g.budgets) >= maxGuessers {
		return g.crowd
	}
	g.budgets[from] = newBudget()
	return g.budgets[from]
}

func newBudget() *rate.Limiter { return rate.NewLimiter(rate.Every(guessInterval), guessBurst) }

// Network is what one household holds: an IPv4 address, or an IPv6 /64.
func Network(addr netip.Addr) netip.Prefix {
	addr = addr.Unmap()
	return netip.PrefixFrom(addr, min(addr.BitLen(), 64)).Masked()
}
