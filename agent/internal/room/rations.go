package room

import (
	"maps"
	"net/netip"
	"sync"
	"time"

	"golang.org/x/time/rate"
)

const maxRationed = 4096

// Rations limits how often each network may do something, such as guess a code. It is safe for concurrent use.
type Rations struct {
	// Burst may be spent at once, and one more comes with Every interval.
	Burst int
	Every time.Duration

	mu      sync.Mutex
	budgets map[netip.Prefix]*rate.Limiter
	crowd   *rate.Limiter // shared by all who find the table full
}

// Try reports whether any of the ration is left, and spends one unless the attempt is free. A right code is
// free, but over the ration it too is refused, since an answer would let the guessing go on.
func (g *Rations) Try(from netip.Addr, free bool, now time.Time) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	budget := g.budget(Network(from), now)
	if free {
		return budget.TokensAt(now) >= 1
	}
	return budget.AllowN(now, 1)
}

func (g *Rations) budget(from netip.Prefix, now time.Time) *rate.Limiter {
	if g.budgets == nil {
		g.budgets, g.crowd = map[netip.Prefix]*rate.Limiter{}, g.fresh()
	}
	if budget := g.budgets[from]; budget != nil {
		return budget
	}
	if len(g.budgets) >= maxRationed {
		maps.DeleteFunc(g.budgets, func(_ netip.Prefix, b *rate.Limiter) bool { return b.TokensAt(now) >= float64(g.Burst) })
	}
	if len(g.budgets) >= maxRationed {
		return g.crowd
	}
	g.budgets[from] = g.fresh()
	return g.budgets[from]
}

func (g *Rations) fresh() *rate.Limiter { return rate.NewLimiter(rate.Every(g.Every), g.Burst) }

// Network is what one household holds: an IPv4 address, or an IPv6 /64.
func Network(addr netip.Addr) netip.Prefix {
	addr = addr.Unmap()
	return netip.PrefixFrom(addr, min(addr.BitLen(), 64)).Masked()
}
