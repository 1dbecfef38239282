package bwe

import (
	"slices"
	"time"
)

const (
	firstReportGap = 100 * time.Millisecond
	maxReportGap   = 2 * time.Second
	// unknownTrip stands in until a round trip is measured.
	unknownTrip = 300 * time.Millisecond
	// reportSlack allows for a browser's timer, and for jitter on the way back.
	reportSlack = 10 * time.Millisecond
)

// reportClock knows when the guest's next report should come.
type reportClock struct {
	gap                   time.Duration
	gaps                  [3]time.Duration // the latest
	lastReport, lastAlive moment
}

// received takes a report, and when the first packet that it covers was sent.
func (c *reportClock) received(firstSent, now moment) {
	gap, idle := min(now-c.lastReport, maxReportGap), firstSent-c.lastReport > c.gap/2
	if c.lastReport = now; idle { // the browser had nothing to report
		return
	}
	c.gaps[copy(c.gaps[:], c.gaps[1:])] = gap
	// One late report says nothing about the browser's report interval, but several in a row do.
	if gap < c.gap*7/4 {
		c.gap += (gap - c.gap) / 8
	}
	c.gap = max(c.gap, slices.Min(c.gaps[:]))
}

// due is when a packet should have been reported, if the link still works.
func (c *reportClock) due(sent moment, roundTrip time.Duration) moment {
	if roundTrip == 0 {
		roundTrip = unknownTrip
	}
	return max(sent+roundTrip, c.lastReport, c.lastAlive) + c.gap + reportSlack
}

// Alive says that the link has just been shown to work, ahead of any report.
func (e *Estimator) Alive(now time.Time) { e.reports.lastAlive = now.Sub(e.epoch) }

// Repeated says that a packet was sent again under the same number, so its arrival time does not measure delay.
func (e *Estimator) Repeated(transport uint16) {
	if r := e.history.find(e.history.unwrap(transport)); r != nil {
		r.repeated = true
	}
}

// Flight is what is known of the packets that are on their way.
type Flight struct {
	// Overdue is how long ago a report should have come; 0 if none is late.
	Overdue time.Duration
	// Backlog is how long a packet sent now is expected to wait behind our own.
	Backlog time.Duration
}

// Flight predicts the present from the feedback, which is a round trip old.
func (e *Estimator) Flight(now time.Time) (flight Flight) {
	at := now.Sub(e.epoch)
	for oldest := range e.history.unreported() {
		flight.Overdue = max(0, at-e.reports.due(oldest.sent, e.path.roundTrip-e.path.queue))
		break
	}
	if e.queue.speed > 0 {
		flight.Backlog = max(0, e.queue.emptyAt-at)
	}
	return flight
}

// queueModel is the bottleneck's queue from the time when the newest reported packet left it. It is zero if that packet
// met no queue.
type queueModel struct {
	left  moment
	speed float64
	// limit is the queue's length if it has overflowed, since the packets that it dropped take no time.
	limit time.Duration
	// emptyAt is when the last packet sent is expected to leave the bottleneck.
	emptyAt moment
}

func (q *queueModel) add(size int, sent moment) {
	if q.speed > 0 && (q.limit == 0 || q.emptyAt-sent < q.limit) {
		q.emptyAt = max(q.emptyAt, sent) + TransmitTime(size, q.speed)
	}
}

// replayUnreported puts every packet in flight through the model again, after the model has changed.
func (e *Estimator) replayUnreported() {
	e.queue.emptyAt = e.queue.left
	for r := range e.history.unreported() {
		e.queue.add(r.size, r.sent)
	}
}

func (e *Estimator) updateQueueModel(state linkState) {
	// Beside a download, holding frames back would not shorten the queue.
	if e.path.latest <= 2*state.tolerance || state.settling || e.rate.competing {
		e.queue = queueModel{}
		return
	}
	e.queue.left, e.queue.speed = e.pairs.last.sent+e.path.latest, e.pairs.over(instantSpan)
	e.replayUnreported()
}

// Overflowed says that the backlog has caused loss, so the bottleneck's queue is no longer than what was last seen.
func (e *Estimator) Overflowed() {
	e.queue.limit = max(e.queue.limit, e.path.latest)
	e.replayUnreported()
}
