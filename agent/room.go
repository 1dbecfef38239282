package agent

import (
	"github.com/passpad/passpad/agent/internal/input"
	"github.com/passpad/passpad/agent/internal/room"
)

// Rights is a set of things that a guest may do. A watcher has none. In JSON it is a list of names.
type Rights = room.Rights

// What a guest can be allowed.
const (
	RightPad      = room.Pad
	RightKeyboard = room.Keyboard
	RightMouse    = room.Mouse
)

// ParseRights reads a list such as "pad,keyboard", in any case and with any spacing.
func ParseRights(list string) (Rights, error) { return room.ParseRights(list) }

// Room is the room at one moment, as the API gives it.
type Room struct {
	Game string `json:"game"`
	// Guests are in order of arrival.
	Guests []Guest `json:"guests"`
	Seats  []Seat  `json:"seats"`
	// Queue holds the IDs of guests who wait for a turn. This version has no turns, so it is empty.
	Queue []string `json:"queue"`
	// Frozen says that all guests' input is stopped. This version never stops it.
	Frozen bool `json:"frozen"`
}

// Guest is one browser in the room.
type Guest struct {
	ID     string `json:"id"`
	Name   string `json:"name"`
	Rights Rights `json:"rights"`
	// Seats are those that the guest holds, counted from 1.
	Seats []int `json:"seats"`
	// Away says that the guest has dropped, and that their seats are held.
	Away bool `json:"away"`
	// Stream is zero until the guest is connected.
	Stream  Stream  `json:"stream"`
	Dropped Dropped `json:"dropped"`
}

// Dropped counts a guest's refused input packets by cause.
type Dropped = input.Dropped

// Seat is one virtual pad's place.
type Seat struct {
	Seat int `json:"seat"`
	// Guest is the holder's ID, or empty.
	Guest string `json:"guest"`
	// Plugged says that the game sees a pad here. It stays when its holder leaves.
	Plugged bool `json:"plugged"`
	// Player is the number that the game knows the pad by, or 0 while it is not plugged.
	Player int `json:"player"`
}

// Room returns who is here now.
func (h *Host) Room() Room {
	guests, holders := h.room.Snapshot()
	now := Room{Game: h.cfg.Game, Guests: []Guest{}, Queue: []string{}}
	held, streams, dropped := map[string][]int{}, h.visits.streams(), h.input.Dropped()
	for i, seat := range h.input.Seats() {
		now.Seats = append(now.Seats, Seat{Seat: i + 1, Guest: holders[i], Plugged: seat.Plugged, Player: seat.Player})
		held[holders[i]] = append(held[holders[i]], i+1)
	}
	for _, guest := range guests {
		now.Guests = append(now.Guests, Guest{
			ID: guest.ID, Name: guest.Name, Rights: guest.Rights, Seats: append([]int{}, held[guest.ID]...),
			Away: guest.Away, Stream: streams[guest.ID], Dropped: dropped[guest.ID],
		})
	}
	return now
}
