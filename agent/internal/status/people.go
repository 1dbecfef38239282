package status

import (
	"slices"

	"github.com/passpad/passpad/agent/internal/room"
	"github.com/passpad/passpad/agent/internal/signal"
)

// maxPeople has room for the front of the queue and for all players.
const maxPeople = urgentPlaces + room.MaxGuests

// peopleIn lists those without a seat whom players are told of: the front of the queue, and then the other players.
// One who only watches is in no list, so an audience's comings and goings change no status.
func peopleIn(view room.View) (people []signal.Person) {
	for i, place := range view.Queue[:min(len(view.Queue), urgentPlaces)] {
		if guest := place.Guest; !guest.Away {
			people = append(people, signal.Person{ID: guest.ID, Name: guest.ShownName(), Place: i + 1})
		}
	}
	for _, guest := range view.Guests {
		if guest.HasOwnRights() && !guest.Away && len(people) < maxPeople &&
			!slices.ContainsFunc(view.Seats, func(s room.SeatView) bool { return s.Holder.ID == guest.ID }) &&
			!slices.ContainsFunc(people, func(p signal.Person) bool { return p.ID == guest.ID }) {
			people = append(people, signal.Person{ID: guest.ID, Name: guest.ShownName()})
		}
	}
	return people
}
