package room

import (
	"slices"

	"github.com/passpad/passpad/agent/model"
)

// maxDeparted is how many who have gone are remembered. Those who can still claim a seat are the last to be forgotten.
const maxDeparted = 256

// SetAway marks a guest as dropped or back, and reports whether that is news. Only one who [Room.Holds] something can be away.
func (r *Room) SetAway(id string, away bool) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	guest := r.byID[id]
	if guest == nil || guest.Away == away || away && !r.holds(id) {
		return false
	}
	guest.Away = away
	r.changed()
	return true
}

// Holds reports whether a guest has a seat or a place in the queue.
func (r *Room) Holds(id string) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.holds(id)
}

func (r *Room) holds(id string) bool { return r.seatOf(id) >= 0 || r.waiter(id) != nil }

// TimeOut removes a guest who did not come back in time. Their seats are free, but they may [Room.Return].
func (r *Room) TimeOut(id string) {
	defer r.edit()()
	guest := r.byID[id]
	if guest == nil {
		return
	}
	if guest.Knocking {
		r.exit(id)
		return
	}
	r.forfeit(id)
	for at := r.seatOf(id); at >= 0; at = r.seatOf(id) {
		r.seats[at].occupancy = occupancy{claimant: id}
	}
	r.depart(guest)
}

func (r *Room) depart(guest *Guest) {
	r.exit(guest.ID)
	guest.Away = false
	if r.departed = append(r.departed, guest); len(r.departed) > maxDeparted {
		oldest := slices.IndexFunc(r.departed, func(g *Guest) bool { return len(r.seatsOf(g.ID)) == 0 })
		r.departed = slices.Delete(r.departed, oldest, oldest+1)
	}
}

// Return lets a departed guest in again, with their rights. Their seats wait for [Room.Reclaim].
func (r *Room) Return(id string) (Guest, error) {
	defer r.edit()()
	guest := r.known(id)
	switch {
	case guest == nil || r.byID[id] != nil:
		return Guest{}, model.ErrNoGuest
	case r.banned(guest, false):
		return Guest{}, ErrBanned
	case guest.Removed:
		return Guest{}, ErrRemoved
	}
	if err := r.checkRoom(guest); err != nil {
		return Guest{}, err
	}
	r.departed = slices.DeleteFunc(r.departed, func(g *Guest) bool { return g == guest })
	r.enter(guest)
	return *guest, nil
}

// Reclaim gives a guest who has returned whichever of their seats nobody took or is waiting for. It is for once they are
// connected: a page that never is must not keep a seat by knocking again and again.
func (r *Room) Reclaim(id string) {
	defer r.edit()()
	for i, seat := range r.seats {
		if seat.claimant == id && seat.offered() && r.byID[id] != nil && r.unclaimedSeats(id) > 0 {
			r.sit(i, id)
		}
	}
}

// ForgetLink drops the departed guests who came by a link, so that replacing it keeps them out, and marks those who knock by it.
func (r *Room) ForgetLink(link Link) {
	defer r.edit()()
	r.departed = slices.DeleteFunc(r.departed, func(g *Guest) bool { return g.Link == link })
	for _, guest := range r.guests {
		guest.LinkReplaced = guest.LinkReplaced || guest.Knocking && guest.Link == link
	}
}

// OnlyWatches reports whether a guest, present or departed, has neither rights nor a seat to come back to.
func (r *Room) OnlyWatches(id string) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	guest := r.known(id)
	return guest != nil && guest.class() == watchers && len(r.seatsOf(id)) == 0
}
