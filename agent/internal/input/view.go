package input

import (
	"cmp"

	"github.com/passpad/passpad/agent/internal/room"
	"github.com/passpad/passpad/gamepad"
)

// Seat is a seat's pad as the game sees it.
type Seat struct {
	Plugged bool
	// Player is the number that the game knows the pad by; 0 while it is not plugged.
	Player int
	State  gamepad.State
}

// Seats describes each seat, from the first.
func (r *Router) Seats() []Seat {
	r.mu.Lock()
	defer r.mu.Unlock()
	seats := make([]Seat, len(r.seats))
	for i, seat := range r.seats {
		if seat.plugged {
			seats[i] = Seat{Plugged: true, Player: seat.fromGame().Player, State: seat.state}
		}
	}
	return seats
}

// View returns the room's view, with each seat's pad filled in.
func (r *Router) View() room.View {
	view, pads := r.cfg.Room.View(), r.Seats()
	for i, pad := range pads[:min(len(pads), len(view.Seats))] { // their number may have changed in between
		seat := &view.Seats[i]
		seat.Plugged, seat.Player = pad.Plugged, cmp.Or(pad.Player, seat.Player)
	}
	return view
}
