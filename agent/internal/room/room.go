// Package room keeps who is in the room, what each may do, and who holds which seat. It does no I/O.
package room

import (
	"errors"
	"fmt"
	"slices"
	"sync"
)

// MaxGuests bounds players and watchers together: each costs the host an upload.
const MaxGuests = 32

// Why a change is refused.
var (
	ErrNoGuest = errors.New("no such guest: they may have left")
	ErrNoSeat  = errors.New("no such seat")
)

// Guest is one browser in the room.
type Guest struct {
	ID     string
	Name   string
	Rights Rights
}

// Room is safe for concurrent use.
type Room struct {
	mu      sync.Mutex
	guests  []Guest  // in order of arrival
	holders []string // guest ID by seat, from seat 1; empty while free
	arrived int
}

// New returns an empty room.
func New(seats int) *Room {
	return &Room{holders: make([]string, seats)}
}

// Join admits a guest under a cleaned form of the name, unless the room is full.
// Watchers cannot fill the places that players need.
func (r *Room) Join(id, name string, rights Rights) (Guest, bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.guests) >= MaxGuests || rights == 0 && r.watchers() >= MaxGuests-len(r.holders) {
		return Guest{}, false
	}
	r.arrived++
	guest := Guest{ID: id, Name: cleanName(name), Rights: rights}
	if guest.Name == "" {
		guest.Name = fmt.Sprintf("Guest %d", r.arrived)
	}
	r.guests = append(r.guests, guest)
	return guest, true
}

func (r *Room) watchers() (n int) {
	for _, guest := range r.guests {
		if guest.Rights == 0 {
			n++
		}
	}
	return n
}

// Leave removes a guest and frees their seats.
func (r *Room) Leave(id string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.guests = slices.DeleteFunc(r.guests, func(g Guest) bool { return g.ID == id })
	r.freeSeats(id)
}

func (r *Room) freeSeats(id string) {
	for i, holder := range r.holders {
		if holder == id {
			r.holders[i] = ""
		}
	}
}

// Rights returns what a guest may do now: nothing, once they have left.
func (r *Room) Rights(id string) Rights {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.rights(id)
}

func (r *Room) rights(id string) Rights {
	if guest := r.find(id); guest != nil {
		return guest.Rights
	}
	return 0
}

func (r *Room) find(id string) *Guest {
	if at := slices.IndexFunc(r.guests, func(g Guest) bool { return g.ID == id }); at >= 0 {
		return &r.guests[at]
	}
	return nil
}

// TakeSeat gives a guest the lowest free seat, counted from 1. It returns 0 if none is free, or if they may not play.
func (r *Room) TakeSeat(id string) int {
	r.mu.Lock()
	defer r.mu.Unlock()
	free := slices.Index(r.holders, "")
	if free < 0 || !r.rights(id).Has(Pad) {
		return 0
	}
	r.holders[free] = id
	return free + 1
}

// Holder returns the ID of a seat's guest, or nothing.
func (r *Room) Holder(seat int) string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.holders[seat-1]
}

// CheckSeat returns an error unless the room has such a seat.
func (r *Room) CheckSeat(seat int) error {
	if seat < 1 || seat > len(r.holders) {
		return fmt.Errorf("%w: this room's run from 1 to %d", ErrNoSeat, len(r.holders))
	}
	return nil
}

// GiveSeat hands a seat to a guest, with the right to a pad, or frees it for the empty ID.
// If the guest has another seat, this one's holder gets that.
func (r *Room) GiveSeat(seat int, id string) error {
	if err := r.CheckSeat(seat); err != nil {
		return err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if id != "" && id != r.holders[seat-1] {
		guest := r.find(id)
		if guest == nil {
			return ErrNoGuest
		}
		guest.Rights |= Pad
		if other := slices.Index(r.holders, id); other >= 0 {
			r.holders[other] = r.holders[seat-1]
		}
	}
	r.holders[seat-1] = id
	return nil
}

// SetRights changes what a guest may do. Without the pad they hold no seat.
func (r *Room) SetRights(id string, rights Rights) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	guest := r.find(id)
	if guest == nil {
		return ErrNoGuest
	}
	if guest.Rights = rights; !rights.Has(Pad) {
		r.freeSeats(id)
	}
	return nil
}

// Snapshot returns the guests in order of arrival, and each seat's holder.
func (r *Room) Snapshot() (guests []Guest, holders []string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.guests), slices.Clone(r.holders)
}
