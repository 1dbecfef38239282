package netsim

import (
	"cmp"
	"flag"
	"slices"
	"testing"
	"time"

	"github.com/passpad/passpad/agent/internal/send"
)

var seeds = flag.Int("seeds", 3, "how many worlds each scenario runs in")

type span struct{ from, to time.Duration }

func (s span) after(d time.Duration) span { return span{s.from + d, s.to} }

func (s span) holds(at time.Duration) bool { return at > s.from && at <= s.to }

// record is all that a guest saw.
type record struct {
	shown   []showing
	packets []passage
}

type showing struct {
	frameTag
	at time.Duration
}

type passage struct {
	at, waited    time.Duration
	size, picture int32
	arrived       bool
}

// show keeps only the newest of the frames that become ready together, as a screen does.
func (r *record) show(tag frameTag, now time.Duration) {
	if n := len(r.shown); n > 0 && now-r.shown[n-1].at < 2*ms {
		tag.keyframe = tag.keyframe || r.shown[n-1].keyframe
		r.shown = r.shown[:n-1]
	}
	r.shown = append(r.shown, showing{tag, now})
}

func (r *record) count(p *send.Packet, waited time.Duration, arrived bool, now time.Duration) {
	passage := passage{at: now, waited: waited, size: int32(p.Size()), arrived: arrived}
	if p.Header.SSRC == 1 {
		passage.picture = int32(len(p.Payload))
	}
	r.packets = append(r.packets, passage)
}

// summary is a span as the benchmark reports it. Rates are bits a second.
type summary struct {
	fps                           float64
	p50, p95, frozen, longest     time.Duration
	queueing                      time.Duration
	sent, received, picture       float64
	lowest, lastHeight, keyframes int
}

func (r *record) during(s span) (sum summary) {
	seconds := (s.to - s.from).Seconds()
	var delays, waits []time.Duration
	last := s.from
	gap := func(to time.Duration) {
		if sum.longest = max(sum.longest, to-last); to-last > 100*ms {
			sum.frozen += to - last
		}
		last = to
	}
	for _, frame := range r.shown {
		if !s.holds(frame.at) {
			continue
		}
		gap(frame.at)
		delays = append(delays, frame.at-frame.captured)
		sum.lastHeight, sum.lowest = int(frame.height), min(cmp.Or(sum.lowest, int(frame.height)), int(frame.height))
		if frame.keyframe {
			sum.keyframes++
		}
	}
	gap(s.to)
	for _, p := range r.packets {
		if !s.holds(p.at) {
			continue
		}
		sum.sent += 8 * float64(p.size) / seconds
		sum.picture += 8 * float64(p.picture) / seconds
		if p.arrived {
			sum.received += 8 * float64(p.size) / seconds
			waits = append(waits, p.waited)
		}
	}
	sum.fps, sum.p50, sum.p95, sum.queueing = float64(len(delays))/seconds, quantile(delays, 0.5), quantile(delays, 0.95), quantile(waits, 0.5)
	return sum
}

func quantile(values []time.Duration, q float64) time.Duration {
	if len(values) == 0 {
		return time.Hour
	}
	slices.Sort(values)
	return values[int(q*float64(len(values)-1))]
}

func atLeast[T cmp.Ordered](t *testing.T, what string, got, least T) {
	t.Helper()
	if got < least {
		t.Errorf("%s: %v, want at least %v", what, got, least)
	}
}

func atMost[T cmp.Ordered](t *testing.T, what string, got, most T) {
	t.Helper()
	if got > most {
		t.Errorf("%s: %v, want at most %v", what, got, most)
	}
}
