package room

import (
	"cmp"
)

const (
	// MaxGuests bounds those who may play, since each costs the host an upload.
	MaxGuests = 32
	// MaxWatchers is larger, since a watcher need cost only a socket.
	MaxWatchers = 5000
	maxKnocking = 16
	// invitedPlaces are beyond the limit on watchers, so that strangers cannot keep out those whom the streamer invites.
	invitedPlaces = 16
)

// FullError is [ErrFull], with the guests whose places would do and who hold no seat. Those in the queue come last.
type FullError struct{ Unseated []string }

func (*FullError) Error() string { return ErrFull.Error() }
func (*FullError) Unwrap() error { return ErrFull }

// class is which of the room's limits a guest counts toward.
type class int

const (
	knockers class = iota
	watchers
	players
)

func (g *Guest) class() class {
	switch {
	case g.Knocking:
		return knockers
	case g.Rights == 0:
		return watchers
	}
	return players
}

// LimitWatchers lowers [MaxWatchers], to one at the least.
func (r *Room) LimitWatchers(limit int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.watcherLimit = min(max(limit, 1), MaxWatchers)
}

// checkRoom keeps watchers out of the places that players need, and knockers from filling the room.
func (r *Room) checkRoom(guest *Guest) error {
	class := guest.class()
	limit := [...]int{knockers: maxKnocking, watchers: cmp.Or(r.watcherLimit, MaxWatchers), players: MaxGuests}[class]
	if class == watchers && guest.Link == InviteLink {
		limit += invitedPlaces
	}
	if class == watchers && len(r.guests) < limit { // so that a crowd is not counted at each arrival
		return nil
	}
	var taken, neighbours int
	var unseated, waiting []string
	for _, other := range r.guests {
		if other.class() != class {
			continue
		}
		if taken++; r.waiter(other.ID) != nil {
			waiting = append(waiting, other.ID)
		} else if r.seatOf(other.ID) < 0 {
			unseated = append(unseated, other.ID)
		}
		if class == knockers && guest.sameNetwork(other) {
			neighbours++
		}
	}
	switch {
	case class == knockers && neighbours >= r.rules.PerAddress:
		return ErrFull
	case taken >= limit:
		return &FullError{append(unseated, waiting...)}
	}
	return nil
}
