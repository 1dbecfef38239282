package bwe

import (
	"math"
	"time"

	"github.com/passpad/passpad/agent/internal/fifo"
)

const (
	// A queue counts as standing if every packet met it for this long. One frame's burst or a Wi-Fi stall ends sooner.
	standingSpan = 100 * time.Millisecond
	// minSamples keeps a rate from being measured on just two packets when traffic is sparse.
	minSamples, maxSamples = 8, 4096
	// The least delay is remembered for 20 s: long enough to outlast a queue, short enough to follow the drift
	// between two clocks.
	baseBuckets, baseBucket = 10, 2 * time.Second
	lingerTime              = 450 * time.Millisecond
	minTolerance            = 6 * time.Millisecond
)

// linkState is what the latest feedback shows.
type linkState struct {
	// queue is the delay that stands at the bottleneck, and tolerance what jitter alone could explain.
	queue, tolerance time.Duration
	// lingering is true in one report, when a short queue has not emptied for lingerTime.
	empty, falling, lingering bool
	// The latest packets were sent from firstSent to lastSent at the rate offered, and arrived at the rate delivered.
	offered, delivered  float64
	firstSent, lastSent moment

	// settling says that too little has arrived since an outage to tell how the link is now.
	settling bool
	// down is the share of recent time taken by outages that hold packets.
	down float64
	// losing says that more packets are being lost than random loss explains.
	losing bool

	trend   usage
	sending float64
	// speed and steadySpeed are the bottleneck's, over a short span and a long one; 0 if unknown.
	speed, steadySpeed float64
}

func (s linkState) clear() bool { return s.queue <= s.tolerance }

// congested needs a real queue as well as a rising trend, since jitter and stalls move the trend too. A long queue
// counts without a trend, because a full or slowly filling one shows none.
func (s linkState) congested() bool {
	return s.queue > 2*s.tolerance || s.lingering || !s.clear() && s.trend == overuse
}

// full says that we send nearly all that the bottleneck can pass, so any queue is our own.
func (s linkState) full() bool { return s.sending > 0.75*s.speed }

func (s linkState) draining() bool { return !s.lingering && (s.falling || s.delivered > 1.1*s.offered) }

// carried estimates how much of a rate gets through. A mild shortfall counts for less, since over so short a time the
// measure depends on where the frames fell.
func (s linkState) carried(rate float64) float64 {
	if ratio := s.delivered / max(s.offered, 1); ratio > 0.75 {
		return min(rate, max(s.delivered, rate*math.Sqrt(ratio)))
	}
	return s.delivered
}

// pathStats measures delay and delivery from the packets that arrive.
type pathStats struct {
	recent fifo.Queue[packetResult]
	least  fifo.Queue[time.Duration] // one-way delay by bucket, with the clocks' unknown offset
	bucket moment
	base   time.Duration // the least of them

	queue, roundTrip time.Duration
	lastTrip         time.Duration
	lastEmpty        moment
	lingered         bool
	outages          outageTracker
	latest           time.Duration // the newest packet's queueing delay
}

func (p *pathStats) add(packet packetResult, rate float64, now moment) {
	delay := packet.arrival - packet.sent
	p.lastTrip = now - packet.sent
	if p.least.Len() > 0 && delay-p.base > p.lastTrip+standingSpan {
		p.resetBase() // a queue longer than the round trip: the guest's clock has jumped
	}
	if p.least.Len() == 0 || packet.sent-p.bucket >= baseBucket {
		p.least.Push(delay)
		p.bucket = packet.sent
		if p.least.Len() > baseBuckets {
			p.least.Pop()
		}
		p.base = delay
		for i := range p.least.Len() {
			p.base = min(p.base, *p.least.At(i))
		}
	}
	*p.least.Last(), p.base = min(*p.least.Last(), delay), min(p.base, delay)

	p.latest = delay - p.base
	if p.recent.Len() > 0 && p.outages.add(packet, packet.arrival-p.recent.Last().arrival, p.latest, rate) {
		p.recent.Clear()
	}
	p.recent.Push(packet)
	for p.recent.Len() > maxSamples || p.recent.Len() > minSamples && (packet.arrival-p.recent.At(0).arrival).Abs() > standingSpan {
		p.recent.Pop()
	}
}

// resetBase starts to measure the least delay again.
func (p *pathStats) resetBase() {
	p.least.Clear()
	p.recent.Clear()
}

// state is called once for each report.
func (p *pathStats) state(jitter time.Duration) linkState {
	state := linkState{tolerance: minTolerance + 2*jitter}
	if p.recent.Len() == 0 {
		return state
	}
	first, last := p.recent.At(0), p.recent.Last()
	least, bytes := first.arrival-first.sent, int64(0)
	for i := 1; i < p.recent.Len(); i++ {
		packet := p.recent.At(i)
		least, bytes = min(least, packet.arrival-packet.sent), bytes+int64(packet.size)
	}
	queue := max(0, least-p.base)
	state.falling, p.queue = queue < p.queue-time.Millisecond, queue
	// The browser holds each report back for a while, so the shorter samples are the more accurate.
	if p.roundTrip == 0 || p.lastTrip < p.roundTrip {
		p.roundTrip = p.lastTrip
	} else {
		p.roundTrip += (p.lastTrip - p.roundTrip) / 16
	}

	if state.empty = queue <= minTolerance+jitter/2; state.empty {
		p.lastEmpty, p.lingered = last.sent, false
	}
	state.down = p.outages.down.share()
	state.settling = !state.empty && p.outages.recent(last.arrival)
	// Report it only once, since a longer route would look the same and never clear.
	state.lingering = !p.lingered && !state.falling && !state.settling && last.sent-p.lastEmpty > lingerTime
	p.lingered = p.lingered || state.lingering

	state.queue, state.firstSent, state.lastSent = p.queue, first.sent, last.sent
	state.delivered = bitRate(bytes, last.arrival-first.arrival)
	state.offered = bitRate(last.total-first.total, last.sent-first.sent)
	return state
}
