package send

import "time"

const (
	// maxBacklog is how long the unsent picture may take to leave, before a fresh keyframe serves the guest better.
	maxBacklog = 250 * time.Millisecond
	// A detailed picture's smallest keyframe may need longer, so each overrun in a row doubles the wait, this often.
	maxOverruns = 3
	// Resends are cheap while they fit in this share of the link. Past that, their debt may grow to maxDebt of it.
	resendShare = 0.3
	maxDebt     = 120 * time.Millisecond
	minDebt     = 10 * maxPayload
	// maxDrainWait bounds the wait for the network's queue to make room for the keyframe.
	maxDrainWait = 150 * time.Millisecond
	// keyframeRetry asks again for a keyframe that did not come, or came too soon.
	keyframeRetry = 600 * time.Millisecond
	// minAskGap keeps a flood of requests from the planner, which runs for each.
	minAskGap = 50 * time.Millisecond
	// Where a resend may well be lost too, and a third try would cost another round trip, two are sent.
	doubleResendLoss = 0.01
	minResendGap     = 5 * time.Millisecond
)

// recovery is the last resort: when a link collapses, stop feeding it, and start again from a keyframe.
type recovery struct {
	awaitsKeyframe bool
	holdUntil      time.Time
	// askAt is when to ask for a keyframe; zero for no need.
	askAt, lastAsk time.Time
	// overruns counts the backlogs dropped since the queue was last sent to its end.
	overruns int

	debt   float64 // bytes
	debtAt time.Time
}

func (r *recovery) admits(keyframe bool, now time.Time) bool {
	if keyframe && !now.Before(r.holdUntil) {
		r.awaitsKeyframe, r.askAt = false, time.Time{}
	}
	return !r.awaitsKeyframe
}

// TakeKeyframeRequest reports, once, that the guest needs a keyframe.
func (s *Sender) TakeKeyframeRequest(now time.Time) bool {
	r := &s.recovery
	if r.askAt.IsZero() || now.Before(r.askAt) || now.Before(r.holdUntil) || now.Sub(r.lastAsk) < minAskGap {
		return false
	}
	r.askAt, r.lastAsk = time.Time{}, now
	if r.awaitsKeyframe {
		r.askAt = now.Add(keyframeRetry)
	}
	return true
}

func (s *Sender) checkCollapse(now time.Time) {
	switch {
	case s.estimate.Stalled:
		s.collapse(now, time.Millisecond) // and again, until feedback is back
	case s.pictures.Len() > 0 && now.Sub(s.pictures.At(0).queued) > maxBacklog<<s.recovery.overruns:
		s.recovery.overruns = min(s.recovery.overruns+1, maxOverruns)
		s.collapse(now, min(s.estimate.Queue/2, maxDrainWait))
	}
}

func (s *Sender) collapse(now time.Time, wait time.Duration) {
	if !s.recovery.awaitsKeyframe {
		s.totals.Collapses++
	}
	s.pictures.Clear()
	s.history.forget()
	s.fec.abandon()
	s.backlog = 0
	s.recovery = recovery{awaitsKeyframe: true, holdUntil: now.Add(wait), askAt: now, overruns: s.recovery.overruns}
}

// resend answers a report that a packet is missing. The packet may be nil, if it is no longer held.
func (s *Sender) resend(packet *sent, now time.Time) {
	if packet == nil || packet.resends > 0 && now.Sub(packet.at) < max(s.estimate.RoundTrip/2, minResendGap) {
		return
	}
	r, perSecond := &s.recovery, float64(s.rate())/8
	r.debt = max(0, r.debt-resendShare*perSecond*min(now.Sub(r.debtAt), time.Second).Seconds()) + float64(len(packet.payload))
	r.debtAt = now
	if packet.resends >= maxResends || r.debt > max(perSecond*maxDebt.Seconds(), minDebt) {
		s.collapse(now, min(s.estimate.Queue/2, maxDrainWait))
		return
	}
	s.history.ask(packet, s.resendCopies(), now)
}

func (s *Sender) resendCopies() int {
	if s.terms.Repair.SSRC == 0 && s.estimate.Loss >= doubleResendLoss {
		return 2
	}
	return 1
}
