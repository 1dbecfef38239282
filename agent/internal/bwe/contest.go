package bwe

import "time"

const (
	// contestProof is how long a queue must outlast our cuts, in sending time, to be someone else's.
	contestProof = 800 * time.Millisecond
	// contestEnd is longer than the pauses that TCP makes by itself.
	contestEnd    = 700 * time.Millisecond
	contestMemory = 5 * time.Second
	// Of a link that a download shares, all guests together hold at least stakeShare and grow to fairShare.
	stakeShare, fairShare = 0.33, 0.45
	// contestLoss is what a full queue drops anyway. Only more than that cuts into the stake.
	contestLoss = 0.1
)

// contest notices a queue that is not ours. A download fills any queue, so a sender that yields to delay would
// yield until it starved.
type contest struct {
	competing bool

	queued bool
	// mark is the queue's height since it last fell a good way, at markSent and after markCuts cuts.
	mark                 time.Duration
	markSent             moment
	markCuts             int
	lastHigh, remembered moment
}

// update reports whether a contest has just begun.
func (c *contest) update(s linkState, cuts int) bool {
	if s.clear() {
		c.queued = false
		c.competing = c.competing && s.lastSent-c.lastHigh < contestEnd
		return false
	}
	c.lastHigh = s.lastSent
	// Our own queue falls once we send less, however long it is.
	if !c.queued || s.queue < c.mark-max(s.tolerance*2, min(c.mark/3, 100*time.Millisecond)) {
		c.queued, c.mark, c.markSent, c.markCuts = true, s.queue, s.lastSent, cuts
	}
	c.mark = max(c.mark, s.queue)
	proof, proofCuts := contestProof+s.queue, 2
	if s.lastSent < c.remembered { // the same download, after a pause
		proof, proofCuts = contestProof/2, 1
	}
	if c.competing {
		c.remembered = s.lastSent + contestMemory
	}
	if c.competing || s.lastSent-c.markSent < proof || cuts-c.markCuts < proofCuts {
		return false
	}
	c.competing = true
	return true
}
