package bwe

import "time"

const (
	firstReportGap = 100 * time.Millisecond
	maxReportGap   = 250 * time.Millisecond
	// unknownTrip stands in until a round trip is measured.
	unknownTrip = 300 * time.Millisecond
	// Past the time that a report should take, allowing for one that is lost, the rate falls over pushbackTime.
	pushbackTime = 300 * time.Millisecond
	minPushback  = 0.3
)

// window pushes back when too much is in flight. It counts in time, as the age of the oldest unreported packet,
// so it needs no rate to be right.
type window struct {
	reportGap time.Duration
	lastHeard moment
}

func newWindow() window { return window{reportGap: firstReportGap} }

func (w *window) heard(now moment) {
	w.reportGap += (min(now-w.lastHeard, maxReportGap) - w.reportGap) / 16
	w.lastHeard = now
}

func (w *window) pushback(oldest moment, roundTrip time.Duration, now moment) (share float64, stalled bool) {
	if roundTrip == 0 {
		roundTrip = unknownTrip
	}
	expected := roundTrip + 2*w.reportGap + 30*time.Millisecond
	share = clamp(1-float64(now-oldest-expected)/float64(pushbackTime), minPushback, 1)
	return share, now-max(oldest, w.lastHeard) > expected+pushbackTime
}
