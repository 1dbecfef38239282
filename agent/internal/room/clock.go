package room

import (
	"slices"
	"time"

	"github.com/passpad/passpad/agent/model"
)

const (
	// clockStart leaves room for the turns and waits that began before a restart.
	clockStart = 2 * model.MaxRuleTime
	// A gap in Advance's calls that is longer than maxGap was a stop of the host.
	maxGap = time.Second
	// graceTime is how long guests then have to reconnect, before their time runs again.
	graceTime = 30 * time.Second
)

// tick moves the room's clock, and dates what has happened since it was last moved. The clock stands still while the
// room is frozen or the host does not run.
func (r *Room) tick(now time.Time) {
	switch passed := max(0, now.Sub(r.lastTick)); {
	case r.lastTick.IsZero() || r.clockStopped:
	case passed <= maxGap:
		r.clock += passed
		r.postponeTurns(passed)
	case r.timing:
		r.resume()
	}
	r.lastTick, r.clockStopped, r.turnsStopped = now, r.frozen, r.padsStopped()
	for i := range r.cooldowns {
		if c := &r.cooldowns[i]; c.ends == 0 {
			c.ends = r.clock + r.rules.Cooldown
		}
	}
	r.cooldowns = slices.DeleteFunc(r.cooldowns, func(c cooldown) bool { return c.ends <= r.clock })
	for i := range r.seats {
		s := &r.seats[i]
		if !s.stamped {
			s.began, s.stamped, s.active = r.clock, true, true
		}
		if s.active {
			s.lastUsed, s.active = r.clock, false
		}
	}
	r.timing = !r.frozen && (len(r.queue) > 0 || len(r.cooldowns) > 0 || slices.ContainsFunc(r.seats, seat.held))
}

// resume follows a time in which the host heard nobody. An answer may have been lost, so open questions start afresh.
func (r *Room) resume() {
	r.graceEnds = r.clock + graceTime
	for _, w := range r.queue {
		if !w.ready {
			w.check = check{}
		}
	}
	r.changed() // every deadline has moved
}

// inGrace reports whether a guest has yet to reconnect to a host that was down. guest may be nil.
func (r *Room) inGrace(guest *Guest) bool {
	return guest != nil && (guest.Away || guest.Connecting) && r.clock < r.graceEnds
}

// postponeTurns gives back time in which a player could not play. Checks that a guest is ready go on meanwhile, so
// that a streamer who has turned from the game to the console can still pass the pad.
func (r *Room) postponeTurns(by time.Duration) {
	stopped := r.turnsStopped
	for i := range r.seats {
		if s := &r.seats[i]; r.turnsStopped || r.inGrace(r.byID[s.holder]) {
			s.postpone(by)
			stopped = stopped || s.ends != 0
		}
	}
	if stopped { // a countdown can date from when its waiter came
		for _, w := range r.queue {
			w.since += by
		}
	}
}

func (t *occupancy) postpone(by time.Duration) {
	t.began, t.lastUsed = t.began+by, t.lastUsed+by
	if t.ends != 0 {
		t.ends += by
	}
	if t.idleAt != 0 {
		t.idleAt += by
	}
}
