// Package bwe estimates the bandwidth of one guest's link. It is Google Congestion Control (GCC) over transport-wide
// feedback, tuned for a stream that the browser does not buffer. It adds a packet-pair measure of the bottleneck's
// speed, and it tells outages, random loss and cross traffic apart from congestion of our own.
//
// [Estimator.Feedback] is the whole flow. sendHistory matches a report to the packets that were sent. pathStats,
// packetPairs and trendline make a linkState of those. rateControl then moves the estimate by that state, by
// lossController's verdict and by prober's results.
//
// It does no I/O and reads no clock. Sizes are IP bytes, and rates are IP bits a second.
package bwe

import (
	"time"

	"github.com/pion/rtcp"
)

const (
	// MinRate is the lowest estimate. It carries low-bitrate audio and a few frames a second.
	MinRate   = 150_000
	startRate = 2_000_000
	// The estimate may exceed the wanted rate by this factor, so that a keyframe needs no pacing on a fast link.
	headroom = 1.6
	// After proofTime the estimate counts as proven, even if no probe has given a result.
	proofTime = 1500 * time.Millisecond
)

// moment is a time since the estimator's start, or a reading of the guest's clock.
type moment = time.Duration

// Estimate is what is known of a link.
type Estimate struct {
	// Rate is what the link carries with no queue.
	Rate int
	// Usable is what to send now: less than Rate while a queue drains.
	Usable int
	// Loss is the share of packets lost to something other than our own congestion.
	Loss float64
	// LossBurst is how many of those packets are lost in a row, on average.
	LossBurst float64
	// RoundTrip includes Queue, the delay that stands at the bottleneck.
	RoundTrip, Queue time.Duration
	// Proven is false while Rate is still a guess.
	Proven bool
	// ShallowBuffer says that the bottleneck drops packets rather than queue them.
	ShallowBuffer bool
	// Speed is how fast the bottleneck passes a burst; 0 if that is not known.
	Speed int
	// LastCut is when congestion last lowered Rate; zero for never.
	LastCut time.Time
}

// Estimator follows one link. It is not safe for concurrent use.
type Estimator struct {
	epoch time.Time

	history sendHistory
	path    pathStats
	pairs   packetPairs
	trend   trendline
	loss    lossController
	rate    rateControl
	prober  prober
	reports reportClock
	queue   queueModel

	shallowUntil moment

	results []packetResult
	lost    []uint16
}

// New starts an estimate for a sender that wants at most this rate.
func New(wanted int, now time.Time) *Estimator {
	e := &Estimator{
		epoch: now, trend: newTrendline(), prober: newProber(), reports: reportClock{gap: firstReportGap},
		rate: rateControl{rate: startRate, drain: 1, capacityEstimate: capacityEstimate{share: 1}},
	}
	e.SetWanted(wanted)
	return e
}

// SetWanted says how much the sender could use. Nothing far above it is probed for, or estimated.
func (e *Estimator) SetWanted(rate int) {
	e.rate.maxRate = max(headroom*float64(rate), startRate)
	e.rate.set(e.rate.rate)
}

// SetNeighbours says how many other guests are behind the same bottleneck. The spare capacity that a probe finds is
// theirs too.
func (e *Estimator) SetNeighbours(count int) { e.rate.neighbours = count }

// Rebalance adds to the estimate what was taken from a neighbour's, or the reverse if by is negative.
func (e *Estimator) Rebalance(by int) {
	e.rate.capacity *= 1 + float64(by)/e.rate.rate
	e.rate.set(e.rate.rate + float64(by))
}

// Sent records a packet as it leaves, and returns its transport-wide sequence number.
func (e *Estimator) Sent(size int, now time.Time) uint16 {
	at := now.Sub(e.epoch)
	e.queue.add(size, at)
	return e.history.add(size, e.prober.sent(size, e.history.next, at), e.rate.rate, at)
}

// Feedback takes a report, however malformed, repeated or late. It returns the packets that are newly known to be
// missing, valid until the next call.
func (e *Estimator) Feedback(report *rtcp.TransportLayerCC, now time.Time) (lost []uint16) {
	at := now.Sub(e.epoch)
	e.results, e.lost = e.history.match(report, e.results[:0]), e.lost[:0]
	if len(e.results) == 0 {
		return nil
	}
	e.reports.received(e.results[0].sent, at)
	markOutages(e.results)
	for _, packet := range e.results {
		if !packet.arrived {
			e.lost = append(e.lost, uint16(packet.seq))
		} else if !packet.late {
			e.path.add(packet, e.rate.rate, at)
			e.pairs.add(packet)
			e.trend.add(packet)
		}
		e.prober.observe(packet)
	}
	state := e.path.state(e.trend.jitter)
	state.trend, state.sending = e.trend.usage, e.history.recentRate(at)
	state.speed, state.steadySpeed = e.pairs.over(shortSpan), e.pairs.over(longSpan)
	e.updateQueueModel(state)

	result := e.loss.update(e.results, state.congested() && !e.rate.competing, at)
	if e.loss.dropsTails() {
		e.shallowUntil = at + lossLimitMemory
	}
	state.losing = e.loss.suspicious()
	e.rate.followDelay(state, at)
	if e.rate.rerouted(state) {
		e.path.resetBase()
		e.rate.crossTraffic, e.rate.share = crossTraffic{}, 1
	}
	e.rate.applyLoss(result, at)
	e.prober.conclude(&e.rate, e.history.reported, at)
	e.prober.maybeLaunch(&e.rate, state, at)
	return e.lost
}

// ReceiverReport steers by loss alone, for a guest who gives no transport-wide feedback.
func (e *Estimator) ReceiverReport(fractionLost float64, now time.Time) {
	e.rate.followLoss(fractionLost, now.Sub(e.epoch))
}

// ProbeDue reports whether a probe needs a packet now, and otherwise when to ask again (zero for never). Media that is
// sent meanwhile counts toward the probe, so a busy sender needs little padding.
func (e *Estimator) ProbeDue(now time.Time) (needed bool, next time.Time) {
	due, probing := e.prober.due()
	switch {
	case !probing:
		return false, time.Time{}
	case due <= now.Sub(e.epoch):
		return true, time.Time{}
	}
	return false, e.epoch.Add(due)
}

// Estimate returns the link's state at this moment.
func (e *Estimator) Estimate(now time.Time) Estimate {
	at := now.Sub(e.epoch)
	estimate := Estimate{
		Rate: int(e.rate.rate), Usable: int(max(MinRate, e.rate.rate*e.rate.drain)),
		Loss: e.loss.random(), LossBurst: e.loss.meanBurst(), RoundTrip: e.path.roundTrip, Queue: e.path.queue,
		Speed: int(e.rate.speed), Proven: e.prober.proven || at > proofTime, ShallowBuffer: e.rate.hasLossLimit(at) || at < e.shallowUntil,
	}
	if e.rate.cuts > 0 {
		estimate.LastCut = e.epoch.Add(e.rate.lastCut)
	}
	return estimate
}

// TransmitTime is how long some bytes take to send at a rate.
func TransmitTime(bytes int, rate float64) time.Duration {
	return time.Duration(8 * float64(bytes) / max(rate, 1) * float64(time.Second))
}

func bitRate(bytes int64, over time.Duration) float64 {
	const resolution = 250 * time.Microsecond // of the guest's reports
	return 8 * float64(bytes) / max(over, resolution).Seconds()
}

func clamp[T float64 | time.Duration](v, least, most T) T { return min(max(v, least), most) }
