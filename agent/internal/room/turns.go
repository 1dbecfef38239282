package room

import (
	"cmp"
	"slices"
	"time"
)

// lastCall is how long before the end of a turn its player is warned.
const lastCall = 10 * time.Second

// Happening is a kind of [Notice].
type Happening int

// What the passing of time brings about.
const (
	// Seated begins a guest's turn.
	Seated Happening = iota
	// Warned says that a guest's turn is about to end.
	Warned
	// Silent and Idle say why a guest has lost their place, or their seat.
	Silent
	Idle
)

// Notice is something that [Room.Advance] did. Seat counts from 1, and is 0 for [Silent].
type Notice struct {
	What  Happening
	Guest string
	Seat  int
}

// opening is a seat that the queue can have, and from when.
type opening struct {
	at   int
	due  time.Duration
	idle bool
}

// Advance passes the pad as time requires. Call it after each change, and often while waiting is true.
func (r *Room) Advance(now time.Time) (notices []Notice, waiting bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.wind(now)
	for changed := !r.frozen; changed; {
		changed = r.step(&notices)
		if r.wind(now); changed {
			r.changed()
		}
	}
	return notices, len(r.queue) > 0
}

// step pairs the front of the queue with the seats that come free soonest, and reports whether anything changed.
func (r *Room) step(notices *[]Notice) (changed bool) {
	openings, ends := r.openings(), make([]time.Duration, len(r.seats))
	for _, w := range r.queue {
		if !w.stamped {
			w.since, w.stamped = r.clock, true
		}
		eager, asked := w.eager, false
		w.eager = false
		if len(openings) > 0 && r.eligible(w) {
			next := openings[0]
			openings = openings[1:]
			if s := &r.seats[next.at]; s.holder != "" && !next.idle {
				// Someone who has played on alone still gets a countdown.
				next.due = max(next.due, w.since+min(r.rules.Turn, lastCall))
				ends[next.at] = next.due
			}
			due := next.due <= r.clock
			switch asked = next.due-r.clock <= r.rules.Ready; {
			case due && (w.ready || eager):
				r.handOver(next, w.guest, notices)
				return true
			case asked && w.answerBy == 0:
				w.answerBy, changed = r.clock+r.rules.Ready, true
			case asked && !w.ready && r.clock >= w.answerBy:
				r.dequeue(w.guest.ID)
				r.cool(w.guest)
				*notices = append(*notices, Notice{Silent, w.guest.ID, 0})
				return true
			}
		}
		if !asked && w.answerBy != 0 {
			w.answerBy, w.ready, changed = 0, false, true
		}
	}
	return r.countDown(ends, notices) || changed
}

func (r *Room) countDown(ends []time.Duration, notices *[]Notice) (changed bool) {
	for i, end := range ends {
		s := &r.seats[i]
		if s.ends != end {
			s.ends, changed = end, true
		}
		if end != 0 && !s.warned && end-r.clock <= min(lastCall, r.rules.Turn/2) {
			s.warned = true
			*notices = append(*notices, Notice{Warned, s.holder, i + 1})
		}
	}
	return changed
}

func (r *Room) openings() (openings []opening) {
	for i, s := range r.seats {
		switch holder := r.byID[s.holder]; {
		case !s.offered():
		case holder == nil:
			openings = append(openings, opening{at: i})
		case r.rules.Idle > 0 && !holder.Away && r.clock-s.lastUsed >= r.rules.Idle:
			openings = append(openings, opening{i, s.lastUsed + r.rules.Idle, true})
		case r.rules.Turn > 0:
			openings = append(openings, opening{i, s.began + r.rules.Turn, false})
		}
	}
	slices.SortStableFunc(openings, func(a, b opening) int { return cmp.Compare(a.due, b.due) })
	return openings
}

// handOver sends a player whose time is up to the back of the queue. An idle one must ask again.
func (r *Room) handOver(next opening, to *Guest, notices *[]Notice) {
	from := r.byID[r.seats[next.at].holder]
	r.sit(next.at, to.ID)
	switch {
	case from == nil:
	case next.idle:
		r.cool(from)
		*notices = append(*notices, Notice{Idle, from.ID, next.at + 1})
	case r.seatOf(from.ID) < 0:
		r.queue = append(r.queue, &waiter{guest: from})
	}
	*notices = append(*notices, Notice{Seated, to.ID, next.at + 1})
}

// Skip ends a seat's turn now, or for seat 0 the longest that is not locked, and calls the next in line.
// It returns whose turn that was, if anyone's, and where.
func (r *Room) Skip(number int, now time.Time) (guest string, seat int, _ error) {
	if err := r.CheckSeat(number); err != nil && number != 0 {
		return "", 0, err
	}
	defer r.edit()()
	r.wind(now)
	at := number - 1
	for i, s := range r.seats {
		if number == 0 && s.holder != "" && !s.locked && (at < 0 || s.began < r.seats[at].began) {
			at = i
		}
	}
	if at >= 0 && r.seats[at].holder != "" {
		guest = r.seats[at].holder
		r.cool(r.byID[guest])
		r.sit(at, "")
	}
	if len(r.queue) > 0 && !slices.ContainsFunc(r.queue, r.eligible) {
		r.queue[0].called = true
	}
	return guest, at + 1, nil
}
