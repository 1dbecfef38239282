package room

import (
	"errors"
	"slices"
)

// Reservation says why a seat is not offered to guests. It is empty for one that is.
type Reservation string

// Why a seat is not offered.
const (
	// ForStreamer stands for one of the streamer's own controllers.
	ForStreamer Reservation = "streamer"
	// NoSlot is a seat beyond the players that the system has.
	NoSlot Reservation = "no-slot"
)

var reservedErrors = map[Reservation]error{
	ForStreamer: errors.New("that seat is the streamer's own controller; choose another"),
	NoSlot:      errors.New("this computer has no controller slot left for that seat; choose another"),
}

// reserve is a seat's reservation, and for the streamer's, the number that the game knows the controller by.
type reserve struct {
	why    Reservation
	player int
}

// Reserve fits the seats to a system that has limit players, of whom the local ones are the streamer's.
// A seat that is held, or whose pad is plugged, stays the guests'.
func (r *Room) Reserve(limit int, local []int, plugged func(seat int) bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	var spare []int // indexes
	for i, s := range r.seats {
		if s.holder == "" && !plugged(i+1) {
			spare = append(spare, i)
		}
	}
	inUse, slots := len(r.seats)-len(spare), limit-len(local)
	next := make([]reserve, len(r.seats))
	for _, player := range local {
		// However few the seats, guests keep one while there is a slot for it.
		if len(spare) == 0 || len(spare) == 1 && inUse == 0 && slots > 0 {
			break
		}
		at := max(slices.Index(spare, player-1), 0)
		if player > len(r.seats) && inUse+len(spare) <= slots {
			continue
		}
		next[spare[at]] = reserve{ForStreamer, player}
		spare = slices.Delete(spare, at, at+1)
	}
	for _, i := range spare[min(max(slots-inUse, 0), len(spare)):] {
		next[i] = reserve{why: NoSlot}
	}
	for i := range r.seats {
		if r.seats[i].reserve != next[i] {
			r.seats[i].reserve = next[i]
			r.changed()
		}
	}
}
