package bwe

import (
	"math"
	"time"
)

const (
	backOff = 0.85
	// lossOnlyGrowth is the growth in a second, for a guest who reports only loss.
	lossOnlyGrowth = 0.08
	// The estimate grows only while usedShare of it is sent. Below idleShare, a queue cannot be ours and causes no cut.
	usedShare, idleShare = 0.65, 0.25
	// reactionTime lets a cut reach the encoder, and lets other senders on the link make theirs.
	reactionTime = 150 * time.Millisecond
	// Loss marks a loss limit only if there has been no queue for lossLimitCalm, since a download fills the queue first.
	lossLimitCalm   = 3 * time.Second
	lossLimitMemory = 30 * time.Second
	// drainTime is how soon a standing queue is meant to be gone.
	drainTime, minDrain = 400 * time.Millisecond, 0.5
)

// rateControl holds the estimate. It grows while the link is clear, and is cut to below the delivered rate when not.
type rateControl struct {
	rate, maxRate float64
	// drain is the share of the rate to use while a queue empties.
	drain   float64
	updated moment

	lastLoss float64 // in a receiver report

	cuts    int
	lastCut moment
	// beforeLossCut is the rate to go back to if a cut for loss turns out to have been needless.
	beforeLossCut float64
	sending       float64
	// speed is the bottleneck's, as last measured, and neighbours counts the other guests behind it.
	speed      float64
	neighbours int
	// A loss limit is a rate above which packets are lost with no queue as a warning. It is forgotten at lossLimitUntil,
	// or once the rate has safely passed it.
	lossLimitUntil moment

	capacityEstimate
	crossTraffic
}

func (r *rateControl) set(rate float64) { r.rate = clamp(rate, MinRate, r.maxRate) }

// ownSpeed is this guest's equal part of the bottleneck's speed.
func (r *rateControl) ownSpeed() float64 { return r.speed / float64(1+r.neighbours) }

func (r *rateControl) cut(to float64, now moment) {
	r.set(min(r.rate, to))
	r.cuts, r.lastCut = r.cuts+1, now
}

// nearMax says that a probe could find no capacity that is wanted.
func (r *rateControl) nearMax() bool { return r.rate >= backOff*r.maxRate }

func (r *rateControl) applicationLimited() bool { return r.sending < usedShare*r.rate }

// hasLossLimit means a policer, which lets a probe through, or a buffer too short for a whole frame.
func (r *rateControl) hasLossLimit(now moment) bool { return now < r.lossLimitUntil }

func (r *rateControl) followDelay(s linkState, now moment) {
	elapsed := clamp(now-r.updated, 0, time.Second).Seconds()
	r.updated, r.sending, r.drain = now, s.sending, 1
	if s.steadySpeed > 0 {
		r.speed = s.steadySpeed
	}
	if s.settling || s.sending < idleShare*r.rate && s.offered < idleShare*r.rate && s.delivered > backOff*s.offered {
		return // a still screen says nothing about the link
	}
	if r.detectCrossTraffic(s, r.cuts) {
		r.set(max(r.rate, minShare*r.ownSpeed()))
	}
	switch {
	case r.competing:
		r.compete(s, elapsed, now)
	case s.congested():
		r.decrease(s, now)
	case s.empty && !s.losing:
		r.increase(s, elapsed, now)
	}
}

func (r *rateControl) decrease(s linkState, now moment) {
	if s.delivered < 1.25*r.rate {
		r.drain = clamp(1-float64(s.queue-s.tolerance)/float64(drainTime), minDrain, 1)
	}
	// Until packets sent after the last cut are reported, only a slower bottleneck is a reason to cut again.
	reacted := r.cuts == 0 || s.firstSent > r.lastCut+reactionTime
	capacity := s.carried(min(r.rate, max(s.sending, s.delivered)))
	switch {
	case s.speed > 0 && s.speed < backOff*r.rate:
		capacity = min(capacity, s.speed)
	case s.draining(), !reacted:
		return
	case s.delivered > r.rate && s.sending < backOff*s.delivered: // a queue behind one large frame
		return
	}
	r.setCapacity(capacity, s.speed*min(1, capacity/max(s.delivered, 1)), now)
	r.beforeLossCut = 0
	r.cut(backOff*capacity, now)
}

// compete holds a share beside a flow that fills the queue whatever we do. Loss still cuts it.
func (r *rateControl) compete(s linkState, elapsed float64, now moment) {
	switch {
	case s.delivered < 0.5*s.offered && s.firstSent > r.lastCut:
		r.cut(max(backOff*s.delivered, r.rate/2, minShare*s.speed/float64(1+r.neighbours)), now) // the link may have shrunk
	case !s.losing && r.rate < minShare*r.ownSpeed():
		r.set(r.rate * (1 + maxGrowth*elapsed))
	case !s.clear() && !r.applicationLimited() && r.rate < fairShare*r.ownSpeed():
		r.set(r.rate + 2*additiveGain*math.Sqrt(r.rate)*elapsed)
	}
}

func (r *rateControl) applyLoss(result lossResult, now moment) {
	switch result.kind {
	case lossSuspected:
		r.beforeLossCut = max(r.beforeLossCut, r.rate)
		if r.hasLossLimit(now) && result.delivered < sameRate*r.capacity {
			result.delivered = min(result.delivered, r.capacity) // the rest was a policer's bucket
		}
		r.setCapacity(result.delivered, r.ownSpeed(), now)
		least := 0.0
		if r.competing {
			least = minShare * r.ownSpeed()
		}
		if result.loss >= crossTrafficLoss {
			least /= 2
		}
		r.cut(max(backOff*result.delivered, least), now)
	case lossRandom:
		r.set(max(r.rate, r.beforeLossCut))
		r.capacity, r.share, r.beforeLossCut, r.lossLimitUntil = 0, 1, 0, 0
	case lossCongestive:
		r.beforeLossCut = 0
		if r.lastHigh == 0 || now-r.lastHigh > lossLimitCalm {
			r.lossLimitUntil = now + lossLimitMemory
		}
	case lossNothing:
	}
}

// followLoss is GCC's classic loss rule, for reports that come about once a second. It takes two lossy reports to cut,
// since one may be an outage.
func (r *rateControl) followLoss(loss float64, now moment) {
	elapsed := clamp(now-r.updated, 0, time.Second).Seconds()
	lasting := min(loss, r.lastLoss)
	r.updated, r.lastLoss = now, loss
	switch {
	case lasting > 0.1:
		r.cut(r.rate*(1-elapsed*lasting/2), now)
	case loss < 0.02:
		sinceCut := (now - r.lastCut).Seconds()
		r.set(r.rate * (1 + clamp(acceleration*sinceCut*sinceCut, lossOnlyGrowth, maxGrowth)*elapsed))
	}
}
