package bwe

import (
	"math"
	"time"

	"github.com/passpad/passpad/agent/internal/fifo"
)

// libwebrtc's constants.
const (
	groupSpan      = 5 * time.Millisecond
	maxBurst       = 100 * time.Millisecond
	trendGroups    = 20
	trendSmoothing = 0.9
	trendGain      = 4
	maxTrendDeltas = 60
	overuseTime    = 10 * time.Millisecond

	startThreshold, minThreshold, maxThreshold = 12.5, 6, 600
	thresholdUp, thresholdDown                 = 0.0087, 0.039
	thresholdOutlier                           = 15
)

// maxJitterStep keeps one stall from counting as jitter.
const maxJitterStep = 20 * time.Millisecond

type usage int

const (
	normal usage = iota
	overuse
	underuse
)

// group is the packets that left together: as a rule, one frame.
type group struct {
	firstSent, lastSent       moment
	firstArrival, lastArrival moment
}

type point struct{ arrival, delay float64 } // ms

// trendline is the delay-based detector. It tells whether the delay of packet groups is rising, steady or falling.
type trendline struct {
	current, previous group
	groups            int

	sum, smoothed float64
	points        fifo.Queue[point]
	slope         float64
	threshold     float64
	overFor       time.Duration
	overCount     int
	usage         usage

	// jitter is how far the delay of one group's first packet differs from the last one's.
	jitter time.Duration
}

func newTrendline() trendline { return trendline{threshold: startThreshold} }

func (t *trendline) add(packet packetResult) {
	if t.groups > 0 && t.current.takes(packet) {
		t.current.lastSent, t.current.lastArrival = packet.sent, max(t.current.lastArrival, packet.arrival)
		return
	}
	if t.groups > 1 {
		t.compare(t.previous, t.current)
	}
	t.previous, t.current = t.current, group{firstSent: packet.sent, lastSent: packet.sent, firstArrival: packet.arrival, lastArrival: packet.arrival}
	t.groups++
}

func (g group) takes(packet packetResult) bool {
	gap := packet.arrival - g.lastArrival
	caughtUp := gap <= groupSpan && gap < packet.sent-g.lastSent && packet.arrival-g.firstArrival < maxBurst
	return packet.sent-g.firstSent <= groupSpan || caughtUp
}

func (t *trendline) compare(before, g group) {
	step := (g.firstArrival - before.firstArrival - (g.firstSent - before.firstSent)).Abs()
	t.jitter += (min(step, maxJitterStep) - t.jitter) / time.Duration(min(t.groups, 64))

	sendGap, arrivalGap := g.lastSent-before.lastSent, g.lastArrival-before.lastArrival
	if arrivalGap < 0 || arrivalGap-sendGap > time.Second { // reordered, or the guest's clock jumped
		t.points.Clear()
		return
	}
	t.sum += milliseconds(arrivalGap - sendGap)
	t.smoothed += (1 - trendSmoothing) * (t.sum - t.smoothed)
	t.points.Push(point{milliseconds(g.lastArrival), t.smoothed})
	if t.points.Len() > trendGroups {
		t.points.Pop()
		t.detect(t.fit(), sendGap, arrivalGap)
	}
}

// fit returns the least-squares slope of delay against arrival time.
func (t *trendline) fit() float64 {
	var mean point
	origin, n := *t.points.At(0), float64(t.points.Len())
	for i := range t.points.Len() {
		mean.arrival += (t.points.At(i).arrival - origin.arrival) / n
		mean.delay += (t.points.At(i).delay - origin.delay) / n
	}
	var covariance, variance float64
	for i := range t.points.Len() {
		x, y := t.points.At(i).arrival-origin.arrival-mean.arrival, t.points.At(i).delay-origin.delay-mean.delay
		covariance, variance = covariance+x*y, variance+x*x
	}
	if variance == 0 {
		return t.slope
	}
	return covariance / variance
}

func (t *trendline) detect(slope float64, sendGap, arrivalGap time.Duration) {
	signal := slope * float64(min(t.groups, maxTrendDeltas)) * trendGain
	switch {
	case signal > t.threshold:
		t.overFor, t.overCount = t.overFor+sendGap, t.overCount+1
		if t.overFor > overuseTime && t.overCount > 1 && slope >= t.slope {
			t.usage = overuse
		}
	case signal < -t.threshold:
		t.usage, t.overFor, t.overCount = underuse, 0, 0
	default:
		t.usage, t.overFor, t.overCount = normal, 0, 0
	}
	t.slope = slope

	if excess := math.Abs(signal) - t.threshold; excess <= thresholdOutlier {
		gain := thresholdUp
		if excess < 0 {
			gain = thresholdDown
		}
		t.threshold = clamp(t.threshold+gain*excess*min(milliseconds(arrivalGap), 100), minThreshold, maxThreshold)
	}
}

func milliseconds(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }
