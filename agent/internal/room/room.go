// Package room keeps who is in the room, what each may do, and who holds which seat. It does no I/O.
package room

import (
	"fmt"
	"slices"
	"sync"
)

// MaxGuests bounds players and watchers together: each costs the host an upload.
const MaxGuests = 32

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
	for _, guest := range r.guests {
		if guest.ID == id {
			return guest.Rights
		}
	}
	return 0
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

// Snapshot returns the guests in order of arrival, and each seat's holder.
func (r *Room) Snapshot() (guests []Guest, holders []string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.guests), slices.Clone(r.holders)
}
