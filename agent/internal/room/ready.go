package room

import "time"

// videoWait is the longest that a "Ready?" waits for its guest's video. A page gives up connecting by then.
const videoWait = 15 * time.Second

// check is the question "Ready?". Its times are on the room's clock.
type check struct {
	// Both are 0 until the guest is asked. The time to answer runs from runsFrom.
	askedAt, runsFrom time.Duration
	// stalled says that the time to answer has not begun to run.
	stalled bool
	ready   bool
}

// answerBy is 0 for one who is not asked.
func (r *Room) answerBy(w *waiter) time.Duration {
	if w.askedAt == 0 {
		return 0
	}
	return w.runsFrom + r.rules.Ready
}

// ask puts the question, or keeps it open, and reports whether its guest has news.
func (r *Room) ask(w *waiter) (changed bool) {
	before := w.check
	if w.askedAt == 0 {
		w.askedAt = r.clock
	}
	w.stalled = !w.ready && (w.guest.Connecting && r.clock < w.askedAt+videoWait || r.inGrace(w.guest))
	if before.askedAt == 0 || before.stalled || w.stalled {
		w.runsFrom = r.clock
	}
	return before.askedAt == 0 || before.stalled != w.stalled
}

// withdrawChecks is for a freeze, since an answer from before it says nothing of who is there after it.
func (r *Room) withdrawChecks() {
	for _, w := range r.queue {
		if w.askedAt != 0 {
			w.check = check{}
			r.changed()
		}
	}
}

// Confirm answers a "Ready?". It does nothing before that is asked.
func (r *Room) Confirm(id string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if w := r.waiter(id); w != nil {
		r.confirm(w)
	}
}

func (r *Room) confirm(w *waiter) {
	if w.askedAt != 0 && !w.ready {
		w.ready = true
		r.changed()
	}
}
