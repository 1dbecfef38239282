package room

import (
	"cmp"
	"slices"
	"time"

	"github.com/passpad/passpad/agent/model"
)

// Saved is what survives a restart.
type Saved struct {
	Guests  []SavedGuest `json:"guests"`
	Bans    []Ban        `json:"bans,omitempty"`
	Invites []Invite     `json:"invites,omitempty"`
	Friends Friends      `json:"friends,omitzero"`
	// Phone is the digest of the paired phone's secret.
	Phone Digest `json:"phone,omitzero"`
	// Locked lists seats.
	Locked []int `json:"locked,omitempty"`
	Frozen bool  `json:"frozen,omitempty"`
}

// SavedGuest is what [Saved] holds of one guest.
type SavedGuest struct {
	Guest
	Seats []int `json:"seats,omitempty"`
	// PlayedMS is how long the turn has lasted in each of the Seats.
	PlayedMS []int64 `json:"played_ms,omitempty"`
	Waiting  Wait    `json:"waiting,omitzero"`
	Departed bool    `json:"departed,omitempty"`
}

// Wait is a place in the queue, from 1.
type Wait struct {
	Place int  `json:"place"`
	Call  Call `json:"call,omitempty"`
	// WaitedMS counts only as far as it bears on a countdown.
	WaitedMS int64 `json:"waited_ms,omitempty"`
}

// Saved holds all who are present or remembered, but not those who only knock.
func (r *Room) Saved() Saved {
	r.mu.Lock()
	defer r.mu.Unlock()
	saved := Saved{Bans: slices.Clone(r.bans), Invites: slices.Clone(r.invites), Friends: r.friends.clone(), Phone: r.phone.secret, Frozen: r.frozen}
	saved.Guests = slices.Grow(saved.Guests, len(r.departed)+len(r.guests))
	waits := make(map[string]Wait, len(r.queue))
	for i, w := range r.queue {
		waits[w.guest.ID] = Wait{i + 1, w.call, min(r.age(w.since, w.stamped), turnWarning).Milliseconds()}
	}
	for _, guest := range slices.Concat(r.departed, r.guests) {
		if !guest.Knocking {
			saved.Guests = append(saved.Guests, r.record(guest, waits[guest.ID]))
		}
	}
	for i, seat := range r.seats {
		if seat.locked {
			saved.Locked = append(saved.Locked, i+1)
		}
	}
	return saved
}

func (r *Room) record(guest *Guest, wait Wait) SavedGuest {
	record := SavedGuest{Guest: *guest, Seats: r.seatsOf(guest.ID), Waiting: wait, Departed: r.byID[guest.ID] == nil}
	for _, number := range record.Seats {
		s := r.seats[number-1]
		record.PlayedMS = append(record.PlayedMS, r.age(s.began, s.stamped && s.held()).Milliseconds())
	}
	return record
}

func (r *Room) age(moment time.Duration, stamped bool) time.Duration {
	if !stamped {
		return 0
	}
	return r.clock - moment
}

// ago is the moment on the clock that a saved age leads back to.
func (r *Room) ago(ms int64) time.Duration {
	return r.clock - time.Duration(min(max(ms, 0), model.MaxRuleTime.Milliseconds()))*time.Millisecond
}

// Restore fills a new room. Those who had a seat or a place in the queue are in it, and the rest are remembered.
func (r *Room) Restore(saved Saved) {
	defer r.edit()()
	r.bans, r.invites, r.frozen = slices.Clone(saved.Bans), slices.Clone(saved.Invites), saved.Frozen
	r.friends, r.phone.secret = saved.Friends.clone(), saved.Phone
	seen := map[string]bool{"": true}
	places := map[string]int{}
	for _, record := range saved.Guests {
		if !seen[record.ID] {
			seen[record.ID], places[record.ID] = true, record.Waiting.Place
			r.restore(record)
		}
	}
	slices.SortStableFunc(r.queue, func(a, b *waiter) int { return cmp.Compare(places[a.guest.ID], places[b.guest.ID]) })
	if len(r.guests) > 0 {
		r.graceEnds = r.clock + graceTime
	}
	for i := range r.seats {
		r.seats[i].locked = slices.Contains(saved.Locked, i+1)
	}
}

func (r *Room) restore(record SavedGuest) {
	guest := record.Guest
	guest.Name = cmp.Or(cleanName(guest.Name), Guest{ID: guest.ID}.PublicName())
	for i, number := range record.Seats {
		if r.checkSeat(number) != nil || r.seats[number-1].occupancy != (occupancy{}) {
			continue
		}
		place := occupancy{holder: guest.ID, began: r.clock, stamped: true, active: true}
		if record.Departed {
			place = occupancy{claimant: guest.ID}
		} else if i < len(record.PlayedMS) {
			place.began = r.ago(record.PlayedMS[i])
		}
		r.seats[number-1].occupancy, guest.TakesTurns = place, true
	}
	if wait := record.Waiting; wait.Place > 0 && !record.Departed && r.seatOf(guest.ID) < 0 {
		r.addToQueue(&waiter{guest: &guest, stamped: true, since: r.ago(wait.WaitedMS), call: wait.Call})
	}
	if r.arrived++; r.holds(guest.ID) {
		guest.Connecting = true
		r.enter(&guest)
	} else {
		r.departed = append(r.departed, &guest)
	}
}

// TurnRunning reports whether what is saved changes with time alone, as it does while a turn of a set length runs.
func (r *Room) TurnRunning() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.rules.Turn > 0 && !r.padsStopped() && slices.ContainsFunc(r.seats, seat.held)
}
