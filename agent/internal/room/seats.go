package room

import (
	"fmt"
	"slices"
)

type seat struct {
	holder string // empty while free
	// claimant lost the seat by staying away. It is theirs again on their return, unless it was taken meanwhile.
	claimant string
}

func (r *Room) seatOf(id string) int {
	return slices.IndexFunc(r.seats, func(s seat) bool { return s.holder == id })
}

func (r *Room) freeSeats(id string) {
	for i := range r.seats {
		if r.seats[i].holder == id {
			r.seats[i] = seat{}
		}
	}
}

func (r *Room) holders() []string {
	holders := make([]string, len(r.seats))
	for i, seat := range r.seats {
		holders[i] = seat.holder
	}
	return holders
}

// Holders returns the ID of each seat's guest, from seat 1; empty where there is none.
func (r *Room) Holders() []string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.holders()
}

// Holder returns the ID of a seat's guest, or nothing.
func (r *Room) Holder(seat int) string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.seats[seat-1].holder
}

// TakeSeat gives a guest the lowest free seat, counted from 1. It returns 0 if none is free, or if they may not play.
func (r *Room) TakeSeat(id string) int {
	r.mu.Lock()
	defer r.mu.Unlock()
	free := r.seatOf("")
	if free < 0 || !r.rights(id).Has(Pad) {
		return 0
	}
	r.seats[free] = seat{holder: id}
	r.changed()
	return free + 1
}

// CheckSeat returns an error unless the room has such a seat.
func (r *Room) CheckSeat(number int) error {
	if number < 1 || number > len(r.seats) {
		return fmt.Errorf("%w: this room's run from 1 to %d", ErrNoSeat, len(r.seats))
	}
	return nil
}

// GiveSeat hands a seat to a guest, with the right to a pad, or frees it for the empty ID.
// If the guest has another seat, this one's holder gets that.
func (r *Room) GiveSeat(number int, id string) error {
	if err := r.CheckSeat(number); err != nil {
		return err
	}
	defer r.edit()()
	given := &r.seats[number-1]
	if id != "" && id != given.holder {
		guest := r.byID[id]
		if guest == nil {
			return ErrNoGuest
		}
		guest.Rights |= Pad
		if other := r.seatOf(id); other >= 0 {
			r.seats[other] = seat{holder: given.holder}
		}
	}
	*given = seat{holder: id}
	return nil
}
