package padbus

import (
	"time"

	"github.com/passpad/passpad/gamepad"
)

const (
	// A report that has waited for maxAge, or behind maxWaiting others, is given up: the game has stopped reading.
	maxAge     = 3 * time.Second
	maxWaiting = 256
	// A late press is held for as long as the guest held it, up to longestHold, which a game at 30 Hz sees.
	longestHold = 40 * time.Millisecond
	// triggerEdge is where XInput suggests that a trigger counts as pulled.
	triggerEdge = 30
)

type report struct {
	state gamepad.State
	made  time.Time
	edge  bool // a button or a trigger differs from the report before
}

// reportQueue holds the reports that the driver has yet to take. Motion is merged, and edges are not.
type reportQueue struct {
	waiting []report
	newest  gamepad.State
	// These are of the last edge that the driver took.
	edgeMade, edgeTaken time.Time
}

func (q *reportQueue) add(state gamepad.State, now time.Time) {
	if state == q.newest {
		return
	}
	next := report{state: state, made: now, edge: differsByEdge(q.newest, state)}
	q.newest = state
	// The first may be with the driver at this moment, so it is never replaced.
	if last := len(q.waiting) - 1; last > 0 && !next.edge && !q.waiting[last].edge {
		q.waiting[last] = next
	} else if last+1 < maxWaiting {
		q.waiting = append(q.waiting, next)
	} else {
		next.edge = true
		q.waiting[last] = next
	}
}

// next returns the report to submit, and how long to wait first.
func (q *reportQueue) next(now time.Time) (_ report, wait time.Duration, ok bool) {
	for len(q.waiting) > 1 && (!q.waiting[0].edge || now.Sub(q.waiting[0].made) > maxAge) {
		q.drop()
	}
	if len(q.waiting) == 0 {
		return report{}, 0, false
	}
	first := q.waiting[0]
	if first.edge {
		wait = q.edgeTaken.Add(min(first.made.Sub(q.edgeMade), longestHold)).Sub(now)
	}
	return first, wait, true
}

// taken says that the driver has the report that next last returned.
func (q *reportQueue) taken(now time.Time) {
	if first := q.waiting[0]; first.edge {
		q.edgeMade, q.edgeTaken = first.made, now
	}
	q.drop()
}

// restart is for a controller that is plugged anew, and so at rest.
func (q *reportQueue) restart(now time.Time) {
	newest := q.newest
	*q = reportQueue{}
	q.add(newest, now)
}

func (q *reportQueue) drop() { q.waiting = append(q.waiting[:0], q.waiting[1:]...) }

func differsByEdge(a, b gamepad.State) bool {
	return a.Buttons != b.Buttons || (a.LT > triggerEdge) != (b.LT > triggerEdge) || (a.RT > triggerEdge) != (b.RT > triggerEdge)
}
