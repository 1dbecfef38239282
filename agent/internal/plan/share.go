package plan

import (
	"cmp"
	"slices"
	"time"

	"github.com/passpad/passpad/agent/internal/bwe"
	"github.com/passpad/passpad/agent/internal/send"
)

const (
	minBitrate = 50_000
	// Guests whose estimates are cut within sameCut of each other are taken to share a bottleneck, for sharedFor.
	sameCut, sharedFor = 400 * time.Millisecond, 8 * time.Second
	// mostYielded bounds what a guest gives up on that evidence, which can be a coincidence.
	mostYielded = 0.25
)

// share works out the picture bitrate that each guest can take.
func (p *Planner) share(now time.Time) {
	for _, guest := range p.guests {
		guest.Grant = send.Grant{Wanted: guest.Link.Needs(p.ceiling(guest))}
	}
	if p.cfg.Uplink > 0 {
		p.shareUplink()
	}
	for _, guest := range p.guests {
		rate := p.fairRate(guest, now)
		if guest.capped = guest.Grant.Cap > 0 && guest.Grant.Cap < min(rate, guest.Grant.Wanted); guest.capped {
			rate = guest.Grant.Cap
		}
		guest.steady = min(max(guest.Link.Payload(rate), minBitrate), p.ceiling(guest))
		guest.usable = min(max(guest.Link.Payload(guest.Link.Usable), minBitrate), guest.steady)
	}
}

// fairRate holds back a guest who has more of a shared bottleneck than the others, so that they can grow into it.
// Left alone, estimates that are all cut by the same factor would take minutes to meet.
func (p *Planner) fairRate(guest *Guest, now time.Time) int {
	rate, cut := guest.Link.Rate, guest.Link.LastCut
	if now.Sub(cut) > sharedFor {
		return rate
	}
	sum, count := 0, 0
	for _, other := range p.guests {
		if other.Link.LastCut.Sub(cut).Abs() > sameCut {
			continue
		}
		guest.Grant.Shared = guest.Grant.Shared || other != guest
		if other.Player || !guest.Player {
			sum, count = sum+other.Link.Rate, count+1
		}
	}
	return min(rate, max(sum/count, int((1-mostYielded)*float64(rate))))
}

// shareUplink gives everyone enough to go on, players what they can use of the rest, and watchers what is left.
func (p *Planner) shareUplink() {
	left := p.cfg.Uplink
	least := min(2*bwe.MinRate, left/max(1, len(p.guests)))
	left -= least * len(p.guests)
	// A guest is offered a little more than their link is known to carry, so that its estimate can grow.
	claim := func(g *Guest) int { return max(0, min(g.Grant.Wanted, g.Link.Rate*5/4)-least) }
	for _, players := range []bool{true, false} {
		class := slices.DeleteFunc(slices.Clone(p.guests), func(g *Guest) bool { return g.Player != players })
		slices.SortStableFunc(class, func(a, b *Guest) int { return cmp.Compare(claim(a), claim(b)) })
		for i, guest := range class {
			extra := min(claim(guest), left/(len(class)-i))
			guest.Grant.Cap, left = max(1, least+extra), left-extra
		}
	}
}
