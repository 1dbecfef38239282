package bwe

import "time"

const (
	// A queue that lasts for crossTrafficProof of sending time, although we have cut the rate, is someone else's.
	crossTrafficProof = 800 * time.Millisecond
	// Cross traffic has ended once the queue is clear for crossTrafficEnd, which is longer than TCP's own pauses.
	crossTrafficEnd    = 700 * time.Millisecond
	crossTrafficMemory = 5 * time.Second
	// On a link that a download shares, all guests together keep at least minShare, and grow to fairShare.
	minShare, fairShare = 0.33, 0.45
	// Extra delay that stays constant for flatProof comes from a longer route, not from a queue.
	flatProof = 1500 * time.Millisecond
	// A full queue drops up to crossTrafficLoss anyway. More loss than that halves minShare.
	crossTrafficLoss = 0.1
)

// crossTraffic detects a queue that another flow has made. A download fills any queue, so a sender that always backed
// off from delay would end up with no bandwidth.
type crossTraffic struct {
	competing bool

	queued bool
	// mark is the queue's peak since it last fell far. That fall was at markSent, after markCuts cuts.
	mark                 time.Duration
	markSent             moment
	markCuts             int
	lastHigh, remembered moment
	// The queue has stood near level since levelSent.
	level     time.Duration
	levelSent moment
}

// detectCrossTraffic reports whether cross traffic has just been detected.
func (c *crossTraffic) detectCrossTraffic(s linkState, cuts int) bool {
	if s.clear() {
		c.queued = false
		c.competing = c.competing && s.lastSent-c.lastHigh < crossTrafficEnd
		return false
	}
	c.lastHigh = s.lastSent
	// A queue of our own shrinks once we send less, however long it is. So each large fall restarts the proof.
	if !c.queued || s.full() || s.queue < c.mark-max(s.tolerance*2, min(c.mark/3, 100*time.Millisecond)) {
		c.queued, c.mark, c.markSent, c.markCuts = true, s.queue, s.lastSent, cuts
	}
	c.mark = max(c.mark, s.queue)
	proof, proofCuts := crossTrafficProof+s.queue, 2
	if s.lastSent < c.remembered { // the same download, after a pause
		proof, proofCuts = crossTrafficProof/2, 1
	}
	if c.competing {
		c.remembered = s.lastSent + crossTrafficMemory
	}
	if c.competing || s.lastSent-c.markSent < proof || cuts-c.markCuts < proofCuts {
		return false
	}
	c.competing = true
	return true
}

// rerouted reports extra delay that we have not caused, and that is too steady to be a download's queue.
func (c *crossTraffic) rerouted(s linkState) bool {
	if s.empty || s.full() || (s.queue-c.level).Abs() > s.tolerance/3 {
		c.level, c.levelSent = s.queue, s.lastSent
	}
	return s.lastSent-c.levelSent > flatProof
}
