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

// Link names one of the room's ways in.
type Link string

// The links.
const (
	PlayLink  Link = "play"
	WatchLink Link = "watch"
)

// Guest is one browser in the room. Its JSON is what the state folder keeps.
type Guest struct {
	ID     string `json:"id"`
	Name   string `json:"name"`
	Rights Rights `json:"rights"`
	Link   Link   `json:"link"`
	Client Digest `json:"client"`
	Token  Digest `json:"token"`
	// Away says that the guest has dropped, and that their seats are held.
	Away bool `json:"-"`

	ticket ticket
}

// Room is safe for concurrent use.
type Room struct {
	changed func()

	mu       sync.Mutex
	guests   []*Guest // in order of arrival
	byID     map[string]*Guest
	departed []*Guest // those who may yet return, the longest gone first
	seats    []seat
	arrived  int
}

// New returns an empty room. It calls changed, which does not block or call the room, after each change.
func New(seats int, changed func()) *Room {
	return &Room{changed: changed, byID: map[string]*Guest{}, seats: make([]seat, seats)}
}

// edit takes the lock for a change, until the function that it returns is called.
func (r *Room) edit() (done func()) {
	r.mu.Lock()
	return func() {
		r.mu.Unlock()
		r.changed()
	}
}

// Join admits a guest under a cleaned form of their name, unless the room is full.
func (r *Room) Join(guest Guest) (Guest, bool) {
	defer r.edit()()
	if !r.fits(guest.Rights) {
		return Guest{}, false
	}
	r.arrived++
	if guest.Name = cleanName(guest.Name); guest.Name == "" {
		guest.Name = fmt.Sprintf("Guest %d", r.arrived)
	}
	r.enter(&guest)
	return guest, true
}

// fits keeps watchers out of the places that players need.
func (r *Room) fits(rights Rights) bool {
	watchers := 0
	for _, guest := range r.guests {
		if guest.Rights == 0 {
			watchers++
		}
	}
	return len(r.guests) < MaxGuests && (rights != 0 || watchers < MaxGuests-len(r.seats))
}

func (r *Room) enter(guest *Guest) {
	r.guests, r.byID[guest.ID] = append(r.guests, guest), guest
}

// Leave removes a guest for good, and frees their seats.
func (r *Room) Leave(id string) {
	defer r.edit()()
	r.exit(id)
	r.freeSeats(id)
}

func (r *Room) exit(id string) {
	r.guests = slices.DeleteFunc(r.guests, func(g *Guest) bool { return g.ID == id })
	delete(r.byID, id)
}

// Guest returns one who is in the room, or else the zero value.
func (r *Room) Guest(id string) Guest {
	r.mu.Lock()
	defer r.mu.Unlock()
	if guest := r.byID[id]; guest != nil {
		return *guest
	}
	return Guest{}
}

// Rights returns what a guest may do now: nothing, once they have left.
func (r *Room) Rights(id string) Rights {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.rights(id)
}

func (r *Room) rights(id string) Rights {
	if guest := r.byID[id]; guest != nil {
		return guest.Rights
	}
	return 0
}

// SetRights changes what a guest may do. Without the pad they hold no seat.
func (r *Room) SetRights(id string, rights Rights) error {
	defer r.edit()()
	guest := r.byID[id]
	if guest == nil {
		return ErrNoGuest
	}
	if guest.Rights = rights; !rights.Has(Pad) {
		r.freeSeats(id)
	}
	return nil
}

// Rename takes the name that a returning guest now gives, if they give one.
func (r *Room) Rename(id, name string) {
	defer r.edit()()
	if guest, name := r.byID[id], cleanName(name); guest != nil && name != "" {
		guest.Name = name
	}
}

// Snapshot returns the guests in order of arrival, and each seat's holder.
func (r *Room) Snapshot() (guests []Guest, holders []string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, guest := range r.guests {
		guests = append(guests, *guest)
	}
	return guests, r.holders()
}
