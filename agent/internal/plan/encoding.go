package plan

import (
	"cmp"
	"slices"
	"time"

	"github.com/passpad/passpad/internal/codec"
	"github.com/passpad/passpad/internal/wake"
)

// Encoding is one way to encode video: an encoder, one of its codecs, and how hard it tries.
type Encoding struct {
	Encoder string
	Codec   codec.Codec
	Effort  int
	// Cost is its time for a frame, as a multiple of the fastest software encoding's. Gain is how much better its video
	// is at one bitrate, in dB.
	Cost, Gain float64
	// Hardware says that it takes no share of the CPU.
	Hardware bool
}

const (
	// A feed is starved of bits below starvedBelow for each pixel of its largest size, and until it has fedAbove. At
	// 720p60 those are 4.4 and 5.5 Mbit/s. Only then is better video worth more delay.
	starvedBelow, fedAbove = 0.08, 0.1
	starvedAfter, fedAfter = 2 * time.Second, 8 * time.Second

	// Encoding time is delay. An encoding is taken up if a frame should take at most the first time, and left past the second.
	fedTime, maxFedTime         = 2500 * time.Microsecond, 4 * time.Millisecond
	starvedTime, maxStarvedTime = 11 * time.Millisecond, 15 * time.Millisecond
	// The same, as shares of a frame's interval.
	starvedLoad, maxStarvedLoad = comfortable, 0.85
	// A starved feed may always have this cost, since its few bits save about that much time.
	starvedCost = 1.6
	// Past about 720p, libvpx and libaom take far more memory than x264, so only a guest with no H.264 gets them there.
	maxOtherCodecPixels = 1_000_000

	// An encoding is taken up only if it should leave keepIdle cores idle, and left once fewer than leastIdle are.
	keepIdle, leastIdle = 0.25, 0.08
	// threadCost is how much of a core each of an encoder's further threads takes, while the first takes a whole one.
	threadCost = 0.6

	// A link that wanders adds delay of its own, and soon has bits again. So a dearer encoding waits until the bitrate has
	// stayed within a factor of steadyWithin for steadyFor.
	steadyWithin, steadyFor = 1.5, 3 * time.Second

	// Each change costs a keyframe. So it must gain minGain and wait, and after an encoding has proved too slow, no
	// dearer one is tried for a while that doubles each time.
	minGain                  = 0.35
	raiseAfter, lowerAfter   = 700 * time.Millisecond, 1500 * time.Millisecond
	firstBackoff, maxBackoff = 15 * time.Second, 5 * time.Minute
)

// budget is how costly an encoding one feed may have.
type budget struct {
	started, starved bool
	// granted is the cost that the host has been measured to have time for, times the pixels in a frame.
	granted float64
	// least is the cost that the feed can fall back to.
	least              float64
	flip, over, better holdTimer
	// anchor is the bitrate that the feed has kept near since anchored.
	anchor   int
	anchored time.Time
	backoff  time.Duration
	nextTry  time.Time
}

// chooseEncoding gives a feed the best encoding that its members can decode and the host has time for.
// A feed with enough bits keeps to the quickest codec.
// bitsPerPixel is for the largest size that they take, and actual is the rung that it is to have now.
func (p *Planner) chooseEncoding(feed *Feed, candidates []Encoding, bitsPerPixel float64, actual rung, now time.Time) {
	b, moving := &feed.budget, p.rungs[feed.ladder.rung]
	flips := b.starved && bitsPerPixel > fedAbove || !b.starved && bitsPerPixel < starvedBelow
	wait := starvedAfter
	if b.starved {
		wait = fedAfter
	} else if !b.started || actual.size != feed.Size { // which costs a keyframe anyway
		wait = 0
	}
	if b.flip.held(flips, wait, now) {
		*b = budget{starved: !b.starved, backoff: b.backoff, nextTry: b.nextTry}
	}
	b.started = true
	if ratio := float64(feed.Bitrate) / float64(max(1, b.anchor)); ratio > steadyWithin || ratio < 1/steadyWithin {
		if b.anchor, b.anchored = feed.Bitrate, now; actual.size != feed.Size {
			b.granted = 0
		}
	}

	if len(candidates) == 0 {
		feed.Encoding, feed.EncodeTime, b.least = Encoding{}, 0, 0
		return
	}
	if !b.starved || actual.pixels() > maxOtherCodecPixels && !feed.quickest.Hardware {
		candidates = slices.DeleteFunc(candidates, func(e Encoding) bool { return e.Codec.Family() != feed.quickest.Codec.Family() })
	}
	b.least = bestWithin(candidates, 0).Cost
	if b.starved {
		b.least = bestWithin(candidates, starvedCost).Cost
	}
	timed := feed.EncodeTime > 0 && !feed.Encoding.Hardware && feed.Size == moving.size && !p.source.Still
	switch {
	case feed.Broken && feed.Encoding.Cost > b.least:
		b.granted = 0
		b.backOff(now)
	case timed && !feed.fallback && !feed.dedicated:
		p.reviewBudget(feed, candidates, moving, now)
	default:
		b.over, b.better = holdTimer{}, holdTimer{}
	}
	if chosen := bestWithin(candidates, max(b.least, b.granted/actual.pixels())); chosen != feed.Encoding {
		feed.Encoding, feed.EncodeTime = chosen, 0
	}
}

// reviewBudget compares the time that a feed's frames take with the time and the idle cores that there are.
func (p *Planner) reviewBudget(feed *Feed, candidates []Encoding, moving rung, now time.Time) {
	const rounding = 1.001
	b, current, took := &feed.budget, feed.Encoding, feed.EncodeTime.Seconds()
	interval := 1 / float64(min(moving.fps, p.source.FPS))
	allowed, most := fedTime.Seconds(), maxFedTime.Seconds()
	if b.starved {
		allowed, most = min(starvedTime.Seconds(), starvedLoad*interval), min(maxStarvedTime.Seconds(), maxStarvedLoad*interval)
	}
	cores := 1 + threadCost*float64(p.cfg.Threads()-1)
	allowed = min(allowed, took+(p.IdleCores-keepIdle)/cores*interval)
	best := bestWithin(candidates, max(b.least, current.Cost*allowed/took))

	over := b.over.held(current.Cost > b.least && (took > most || p.IdleCores < leastIdle), lowerAfter, now)
	// A larger size that is on its way will need the time.
	mayRaise := !now.Before(b.nextTry) && !now.Before(p.nextRaise) && feed.ladder.enough == holdTimer{} &&
		(feed.atCeiling || now.Sub(b.anchored) >= steadyFor)
	better := b.better.held(mayRaise && best.Gain >= current.Gain+minGain, raiseAfter, now)
	switch {
	case over:
		b.backOff(now)
	case better:
		p.nextRaise = now.Add(raiseAfter) // or two feeds would both count on the same idle core
	default:
		return
	}
	b.granted, b.over, b.better = rounding*best.Cost*moving.pixels(), holdTimer{}, holdTimer{}
	if best.Cost <= b.least { // or a smaller size would bring a dearer encoding
		b.granted = 0
	}
}

func (b *budget) backOff(now time.Time) {
	b.backoff = wake.Backoff(b.backoff, firstBackoff, maxBackoff)
	b.nextTry = now.Add(b.backoff)
}

// commonEncodings lists those that all of a feed's deciding members can take.
func (f *Feed) commonEncodings() (common []Encoding) {
	first := true
	for guest := range f.deciders(nil) {
		if first {
			common, first = slices.Clone(guest.Encodings), false
		} else if both := slices.DeleteFunc(slices.Clone(common), guest.lacks); len(both) > 0 { // or else this guest is about to leave
			common = both
		}
	}
	return common
}

func quickestOf(encodings []Encoding) Encoding {
	if len(encodings) == 0 {
		return Encoding{}
	}
	return encodings[0]
}

// bestWithin returns the encoding that gains most within a cost, or else the cheapest. Of equals it returns the first.
func bestWithin(candidates []Encoding, cost float64) Encoding {
	best := slices.MinFunc(candidates, func(a, b Encoding) int { return cmp.Compare(a.Cost, b.Cost) })
	for _, e := range candidates {
		if e.Cost <= max(cost, best.Cost) && e.Gain > best.Gain {
			best = e
		}
	}
	return best
}

func (g *Guest) lacks(e Encoding) bool {
	return !slices.Contains(g.Encodings, e) && (len(g.Encodings) > 0 || e != Encoding{})
}

// suits reports whether a guest can take a feed's encoding. One who would help decide it may also have it lowered to
// another of the same encoder's, as from H.264 Main to Baseline, but never has the others change codec.
func (f *Feed) suits(guest *Guest) bool {
	if !guest.lacks(f.Encoding) {
		return true
	}
	// If nobody can take its encoding any more, as when a GPU fails, a feed may change to any encoder that costs little.
	if guest.Feed == f && quickestOf(guest.Encodings).Cost <= starvedCost &&
		!slices.ContainsFunc(f.Members, func(g *Guest) bool { return !g.lacks(f.Encoding) }) {
		return true
	}
	if !guest.Player && slices.ContainsFunc(f.Members, func(g *Guest) bool { return g.Player }) {
		return false
	}
	return slices.ContainsFunc(guest.Encodings, func(e Encoding) bool {
		return e.Encoder == f.Encoding.Encoder && !slices.ContainsFunc(f.Members, func(g *Guest) bool { return g.lacks(e) })
	})
}

// encodesAsWell reports whether a guest loses nothing by a feed's encoding: neither delay on a fast link, nor the gain
// that they have now.
func (f *Feed) encodesAsWell(guest *Guest) bool {
	if !f.budget.starved {
		return quickestOf(guest.Encodings).Codec.Family() == f.Encoding.Codec.Family()
	}
	return guest.Feed == nil || !guest.Feed.budget.starved || guest.Feed.Encoding.Codec.Family() == f.Encoding.Codec.Family() ||
		guest.Feed.Encoding.Gain <= f.Encoding.Gain
}

// Colours returns those that suit all of a feed's members.
func (f *Feed) Colours() codec.Colours {
	wishes := make([]codec.Colours, len(f.Members))
	for i, guest := range f.Members {
		wishes[i] = guest.Colours
	}
	return codec.SharedColours(f.Encoding.Codec, wishes)
}

// leastTime is how long a feed's frames would take with the cheapest encoding that it can fall back to.
// The size falls only if even that is too slow.
func (f *Feed) leastTime() time.Duration {
	if f.Encoding.Cost <= f.budget.least {
		return f.EncodeTime
	}
	return time.Duration(float64(f.EncodeTime) * f.budget.least / f.Encoding.Cost)
}
