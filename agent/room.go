package agent

import "github.com/passpad/passpad/agent/internal/room"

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
	// Stream is zero until the guest is connected.
	Stream Stream `json:"stream"`
}

// Seat is one virtual pad's place.
type Seat struct {
	Seat int `json:"seat"`
	// Guest is the holder's ID, or empty.
	Guest string `json:"guest"`
	// Plugged says that the game sees a pad here. It stays when its holder leaves.
	Plugged bool `json:"plugged"`
}

// Room returns who is here now.
func (h *Host) Room() Room {
	guests, holders := h.room.Snapshot()
	now := Room{Guests: []Guest{}, Queue: []string{}}
	held, streams := map[string][]int{}, h.visits.streams()
	for i, plugged := range h.input.Plugged() {
		now.Seats = append(now.Seats, Seat{Seat: i + 1, Guest: holders[i], Plugged: plugged})
		held[holders[i]] = append(held[holders[i]], i+1)
	}
	for _, guest := range guests {
		now.Guests = append(now.Guests, Guest{guest.ID, guest.Name, guest.Rights, append([]int{}, held[guest.ID]...), streams[guest.ID]})
	}
	return now
}
