package room

import (
	"slices"
	"time"
)

// wind moves the room's clock, which stands still while the room is frozen, and dates what has happened since.
func (r *Room) wind(now time.Time) {
	if !r.wound.IsZero() && !r.clockStopped {
		passed := max(0, now.Sub(r.wound))
		if r.clock += passed; r.turnsStopped {
			r.postponeTurns(passed)
		}
	}
	r.wound, r.clockStopped, r.turnsStopped = now, r.frozen, r.padsStopped()
	for i := range r.cooling {
		if c := &r.cooling[i]; c.ends == 0 {
			c.ends = r.clock + r.rules.Cooldown
		}
	}
	r.cooling = slices.DeleteFunc(r.cooling, func(c cooling) bool { return c.ends <= r.clock })
	for i := range r.seats {
		s := &r.seats[i]
		if !s.stamped {
			s.began, s.stamped, s.stirred = r.clock, true, true
		}
		if s.stirred {
			s.lastUsed, s.stirred = r.clock, false
		}
	}
}

// postponeTurns gives back time in which nobody could play. Checks that a guest is ready go on meanwhile, so that a
// streamer who has turned from the game to the console can still pass the pad.
func (r *Room) postponeTurns(by time.Duration) {
	for i := range r.seats {
		s := &r.seats[i]
		s.began, s.lastUsed = s.began+by, s.lastUsed+by
		if s.ends != 0 {
			s.ends += by
		}
	}
	for _, w := range r.queue {
		w.since += by
	}
}
