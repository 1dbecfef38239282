package room

import (
	"fmt"
	"slices"
	"time"

	"github.com/passpad/passpad/agent/model"
)

type seat struct {
	// locked keeps a seat as it is: nobody takes it, and its turn does not end.
	locked  bool
	reserve reserve
	occupancy
}

// occupancy is one guest's time in a seat. Its times are on the room's clock.
type occupancy struct {
	holder string // empty while free
	// claimant lost the seat by staying away. It is theirs again on their return, unless it was taken meanwhile.
	claimant string

	// Taking a seat and using it read no clock: Advance does that for them.
	stamped, active bool
	began, lastUsed time.Duration
	// ends is 0 while nobody waits for the turn to end.
	ends   time.Duration
	warned bool
	// idleAt is when a resting player gives way. It is 0 until they are warned.
	idleAt time.Duration
	// silence is how long the seat's pad has not reported while the holder's others have, up to lastReport.
	silence    time.Duration
	lastReport time.Time
}

func (s seat) held() bool { return s.holder != "" }

func (s seat) open() bool { return s.holder == "" && s.offered() }

func (s seat) offered() bool { return !s.locked && s.reserve.why == "" }

func (r *Room) seatOf(id string) int {
	return slices.IndexFunc(r.seats, func(s seat) bool { return s.holder == id })
}

// sit takes an index, and the empty ID to free it.
func (r *Room) sit(at int, id string) {
	r.seats[at].occupancy = occupancy{holder: id}
	if guest := r.byID[id]; guest != nil {
		guest.TakesTurns, guest.Lost, guest.Standing = true, "", false
	}
	if w := r.waiter(id); w != nil {
		w.call = "" // it is answered, and does not pass on
		r.dequeue(id)
	}
}

func (r *Room) freeSeats(id string) {
	for at := r.seatOf(id); at >= 0 && id != ""; at = r.seatOf(id) {
		r.sit(at, "")
	}
}

// Holders returns the ID of each seat's guest, from seat 1; empty where there is none.
func (r *Room) Holders() []string {
	r.mu.Lock()
	defer r.mu.Unlock()
	holders := make([]string, len(r.seats))
	for i, seat := range r.seats {
		holders[i] = seat.holder
	}
	return holders
}

// Holder returns the ID of a seat's guest, or nothing.
func (r *Room) Holder(seat int) string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.seats[seat-1].holder
}

// TakeSeat gives a guest with a pad of their own the lowest free seat, counted from 1, unless it is owed to
// someone ahead of them in the queue. Otherwise it returns 0. A press also puts them in the queue, or says that
// they are ready. A guest who is standing gets nothing.
func (r *Room) TakeSeat(id string, pressed bool) int {
	r.mu.Lock()
	defer r.mu.Unlock()
	guest := r.byID[id]
	if guest == nil || guest.Knocking || guest.Standing || !guest.Rights.Has(model.RightPad) || r.frozen {
		return 0
	}
	free, waiting := slices.IndexFunc(r.seats, seat.open), r.waiter(id)
	if free >= 0 && (pressed || waiting == nil) && r.unclaimedSeats(id) > 0 {
		r.sit(free, id)
		r.changed()
		return free + 1
	}
	switch {
	case !pressed || r.seatOf(id) >= 0:
	case waiting == nil:
		r.addToQueue(&waiter{guest: guest, eager: true, raised: true})
		r.changed()
	default:
		r.confirm(waiting)
	}
	return 0
}

func (r *Room) openSeats() (count int) {
	for _, seat := range r.seats {
		if seat.open() {
			count++
		}
	}
	return count
}

// unclaimedSeats is how many are free beyond those that the queue ahead of a guest will take.
func (r *Room) unclaimedSeats(id string) int {
	count := r.openSeats()
	for _, w := range r.queue {
		if w.guest.ID == id || count <= 0 {
			break
		}
		if r.eligible(w) {
			count--
		}
	}
	return count
}

// CheckSeat returns an error unless the room has such a seat.
func (r *Room) CheckSeat(number int) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.checkSeat(number)
}

func (r *Room) checkSeat(number int) error {
	if number < 1 || number > len(r.seats) {
		return fmt.Errorf("%w: this room's run from 1 to %d", model.ErrNoSeat, len(r.seats))
	}
	return nil
}

// GiveSeat hands a seat to a guest, or frees it for the empty ID. A watcher is lent a pad for as long as they
// hold it. If the guest has another seat, this one's holder gets that.
func (r *Room) GiveSeat(number int, id string) error {
	defer r.edit()()
	if err := r.checkSeat(number); err != nil {
		return err
	}
	holder := r.seats[number-1].holder
	if id == holder && id != "" { // freeing a free seat still ends a claim to it
		return nil
	}
	if id != "" {
		if err := reservedErrors[r.seats[number-1].reserve.why]; err != nil {
			return err
		}
		if guest := r.byID[id]; guest == nil || guest.Knocking {
			return model.ErrNoGuest
		}
		if other := r.seatOf(id); other >= 0 {
			r.sit(other, holder)
		}
	}
	r.sit(number-1, id)
	return nil
}

// LockSeat keeps a seat as it is, held or free, until it is unlocked or given.
func (r *Room) LockSeat(number int, locked bool) error {
	defer r.edit()()
	if err := r.checkSeat(number); err != nil {
		return err
	}
	r.seats[number-1].locked = locked
	return nil
}

// seatsOf lists those that a guest holds or can claim.
func (r *Room) seatsOf(id string) (numbers []int) {
	for i, seat := range r.seats {
		if seat.holder == id || seat.claimant == id {
			numbers = append(numbers, i+1)
		}
	}
	return numbers
}
