package plan

import (
	"cmp"
	"time"
)

// configure sets a feed's size, bitrate and encoding for the weakest of its deciding members.
func (p *Planner) configure(feed *Feed, now time.Time) {
	sustained, usable, mostUsable, expected, top := p.cfg.MaxBitrate, p.cfg.MaxBitrate, 0, p.cfg.MaxBitrate, 0
	atCeiling := true
	for guest := range feed.deciders(nil) {
		sustained, usable, mostUsable = min(sustained, guest.sustained), min(usable, guest.usable), max(mostUsable, guest.usable)
		top = max(top, p.topRung(guest))
		if h := p.expectedBitrate(guest); h <= expected {
			expected, atCeiling = h, h >= p.ceiling(guest)
		}
	}
	// A decoder's level limits the feed even if it is a watcher's, since they would otherwise see nothing.
	feed.MaxBitrate = p.cfg.MaxBitrate
	for _, guest := range feed.Members {
		top, feed.MaxBitrate = max(top, rungForLevel(p.rungs, guest.Level)), min(feed.MaxBitrate, p.levelBitrate(guest))
	}
	sustained = min(sustained, feed.MaxBitrate)
	// One guest's brief congestion lowers the bitrate of the others only a little.
	feed.sustained, feed.Bitrate = sustained, min(sustained, max(usable, int(stayFitness*float64(mostUsable))))
	candidates := feed.commonEncodings()
	feed.quickest, feed.atCeiling = quickestOf(candidates), atCeiling
	chosen := p.rungs[p.chooseRung(feed, ladderInput{expected, atCeiling, feed.Need, top, p.source}, now)]
	if height := feed.Members[0].Ceiling.Height; feed.dedicated && 0 < height && height < chosen.size.Y {
		chosen.size = fit(p.source.Size, height) // a server's limit holds even below the bottom rung
	}
	largest := p.rungs[top]
	p.chooseEncoding(feed, candidates, float64(expected)/(largest.pixels()*float64(largest.fps)), chosen, now)
	if chosen.size != feed.Size {
		feed.EncodeTime = 0
	}
	feed.Size, feed.FPS = chosen.size, chosen.fps
}

// chooseRung returns a feed's rung. The top in v does not yet allow for the CPU. A still source gets the largest size
// at once, and loses it at once when it moves.
func (p *Planner) chooseRung(feed *Feed, v ladderInput, now time.Time) int {
	moving := v
	moving.source.Still, moving.top = false, max(v.top, p.cpuFor(feed.quickest).top)
	if feed.fallback {
		moving.top = max(moving.top, p.fallbackRung())
	}
	rung := feed.ladder.update(p.rungs, moving, now)
	if !v.source.Still {
		feed.stillLadder = ladder{}
		return rung
	}
	if v.source.Busy { // only a source that keeps drawing is limited by the CPU
		v.top = moving.top
	}
	return min(rung, feed.stillLadder.update(p.rungs, v, now))
}

// expectedBitrate is the bitrate to choose a size by. Until a link's estimate is proven, that is the ceiling: starting
// small and stepping up a moment later would cost every good link a keyframe and a blurred start.
func (p *Planner) expectedBitrate(guest *Guest) int {
	if !guest.Link.Proven && !guest.capped {
		return p.ceiling(guest)
	}
	return guest.sustained
}

func (p *Planner) ceiling(guest *Guest) int {
	if guest.Ceiling.Bitrate > 0 {
		return max(minBitrate, min(guest.Ceiling.Bitrate, p.levelBitrate(guest)))
	}
	return p.levelBitrate(guest)
}

func (p *Planner) levelBitrate(guest *Guest) int {
	return min(cmp.Or(guest.Level.Bitrate, p.cfg.MaxBitrate), p.cfg.MaxBitrate)
}

func (p *Planner) topRung(guest *Guest) int {
	top := rungForLevel(p.rungs, guest.Level)
	if guest.Ceiling.Height == 0 {
		return top
	}
	return max(top, rungWithin(p.rungs, guest.Ceiling.Height))
}
