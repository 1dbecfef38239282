package room

import "slices"

// maxDeparted is how many who have gone are remembered. Those who can still claim a seat are the last to be forgotten.
const maxDeparted = 256

// SetAway marks a guest as dropped or back, and reports whether that is news. Only one with a seat can be away.
func (r *Room) SetAway(id string, away bool) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	guest := r.byID[id]
	if guest == nil || guest.Away == away || away && r.seatOf(id) < 0 {
		return false
	}
	guest.Away = away
	r.changed()
	return true
}

// Holds reports whether a guest has anything to lose by leaving.
func (r *Room) Holds(id string) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.seatOf(id) >= 0
}

// Lapse removes a guest who did not come back in time. Their seats are free, but they may [Room.Return].
func (r *Room) Lapse(id string) {
	defer r.edit()()
	guest := r.byID[id]
	if guest == nil {
		return
	}
	r.exit(id)
	for i := range r.seats {
		if r.seats[i].holder == id {
			r.seats[i] = seat{claimant: id}
		}
	}
	guest.Away = false
	if r.departed = append(r.departed, guest); len(r.departed) > maxDeparted {
		oldest := slices.IndexFunc(r.departed, func(g *Guest) bool { return len(r.seatsOf(g.ID)) == 0 })
		r.departed = slices.Delete(r.departed, oldest, oldest+1)
	}
}

// Return lets a departed guest in again, with their rights and whichever of their seats nobody took.
func (r *Room) Return(id string) (Guest, bool) {
	defer r.edit()()
	guest := r.known(id)
	if guest == nil || r.byID[id] != nil || !r.fits(guest.Rights) {
		return Guest{}, false
	}
	r.departed = slices.DeleteFunc(r.departed, func(g *Guest) bool { return g == guest })
	r.enter(guest)
	for i := range r.seats {
		if r.seats[i].claimant == id {
			r.seats[i] = seat{holder: id}
		}
	}
	return *guest, true
}

// Forget drops the departed guests who came by a link, so that replacing it keeps them out.
func (r *Room) Forget(link Link) {
	defer r.edit()()
	r.departed = slices.DeleteFunc(r.departed, func(g *Guest) bool { return g.Link == link })
}

func (r *Room) known(id string) *Guest {
	if at := slices.IndexFunc(r.departed, func(g *Guest) bool { return g.ID == id }); at >= 0 {
		return r.departed[at]
	}
	return r.byID[id]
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

// Record is what survives a restart of one guest.
type Record struct {
	Guest
	Seats    []int `json:"seats,omitempty"`
	Departed bool  `json:"departed,omitempty"`
}

// Records returns all who are present or remembered.
func (r *Room) Records() (records []Record) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, guest := range slices.Concat(r.departed, r.guests) {
		records = append(records, Record{*guest, r.seatsOf(guest.ID), r.byID[guest.ID] == nil})
	}
	return records
}

// Restore fills a new room from records. Those who had a seat are in it, and the rest are remembered.
func (r *Room) Restore(records []Record) {
	defer r.edit()()
	for _, record := range records {
		guest := record.Guest
		if guest.ID == "" || r.known(guest.ID) != nil {
			continue
		}
		guest.Name = cleanName(guest.Name)
		place := seat{holder: guest.ID}
		if record.Departed {
			place = seat{claimant: guest.ID}
		}
		for _, number := range record.Seats {
			if r.CheckSeat(number) == nil && r.seats[number-1] == (seat{}) {
				r.seats[number-1] = place
			}
		}
		if r.arrived++; r.seatOf(guest.ID) >= 0 {
			r.enter(&guest)
		} else {
			r.departed = append(r.departed, &guest)
		}
	}
}
