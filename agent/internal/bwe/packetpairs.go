package bwe

import (
	"time"

	"github.com/passpad/passpad/agent/internal/fifo"
)

const (
	backToBack = 500 * time.Microsecond
	// The speed is measured over three spans, which serve to hold frames back, to cut the rate and to raise it.
	instantSpan, shortSpan, longSpan = 60 * time.Millisecond, 150 * time.Millisecond, 400 * time.Millisecond
	// A speed needs minPairs, for which it may reach back as far as pairMemory.
	minPairs, maxPairs = 5, 4096
	pairMemory         = time.Second
)

// pair is a packet that left right behind another, and how long after that one it arrived.
type pair struct {
	arrival moment
	size    int
	spacing time.Duration
}

// packetPairs measures the bottleneck's speed. A frame's packets leave together and arrive spread out, which shows the
// speed without any probe, however low the bitrate. Other traffic may be using most of that speed.
type packetPairs struct {
	pairs fifo.Queue[pair]
	last  packetResult
}

func (m *packetPairs) add(packet packetResult) {
	if m.last.size > 0 && packet.sent-m.last.sent < backToBack {
		m.pairs.Push(pair{packet.arrival, packet.size, clamp(packet.arrival-m.last.arrival, 0, pairMemory)})
	}
	for m.pairs.Len() > maxPairs || m.pairs.Len() > 0 && (packet.arrival-m.pairs.At(0).arrival).Abs() > pairMemory {
		m.pairs.Pop()
	}
	m.last = packet
}

// over returns the speed in the latest span, or 0 if it is not known. One outage in the span does not count.
func (m *packetPairs) over(span time.Duration) float64 {
	if m.pairs.Len() < minPairs {
		return 0
	}
	var bytes int64
	var busy, longest time.Duration
	for n := range m.pairs.Len() {
		p := m.pairs.At(m.pairs.Len() - 1 - n)
		if n >= minPairs && m.last.arrival-p.arrival > span {
			break
		}
		bytes, busy, longest = bytes+int64(p.size), busy+p.spacing, max(longest, p.spacing)
	}
	if longest > minOutage && 2*longest > busy {
		busy -= longest
	}
	return bitRate(bytes, busy)
}
