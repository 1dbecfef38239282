package status

import (
	"github.com/passpad/passpad/agent/internal/room"
	"github.com/passpad/passpad/agent/internal/signal"
	"github.com/passpad/passpad/agent/model"
)

// urgentPlaces at the front of the queue hear of each change at once.
const urgentPlaces = 8

// snapshot is the room as pages are told of it. It never changes.
type snapshot struct {
	seats    []signal.Seat
	people   []signal.Person
	queue    []string
	guests   map[string]guestEntry
	touch    model.Touch
	streamer string
	frozen   bool
	// Unless the room is frozen, these say that the game is out of focus.
	padsStopped, keysStopped bool
}

type guestEntry struct {
	place  signal.Place
	stream string
	lost   room.Loss
	urgent bool
	// directWatcher is one of the few watchers whom the host serves itself.
	directWatcher bool
}

func newSnapshot(view room.View, last *snapshot, hasSFU bool, directWatchers int) *snapshot {
	s := &snapshot{
		queue: make([]string, 0, len(view.Queue)), guests: make(map[string]guestEntry, len(view.Guests)),
		frozen: view.Frozen, keysStopped: !view.Focused, padsStopped: view.PadsStopped, people: peopleIn(view),
	}
	for _, seat := range view.Seats {
		s.seats = append(s.seats, signal.SeatOf(seat, seat.Holder.ShownName()))
	}
	for i, place := range view.Queue {
		s.queue = append(s.queue, place.Guest.ID)
		s.guests[place.Guest.ID] = guestEntry{place: signal.PlaceOf(place, i+1)}
	}
	s.assignStreams(view.Guests, last, hasSFU, directWatchers)
	return s
}

// assignStreams decides who is served directly. A watcher who is keeps that for as long as they stay. Any other is
// only from their "Ready?" to the end of their turn, since a direct stream also gives away the host's addresses.
func (s *snapshot) assignStreams(guests []room.Guest, last *snapshot, hasSFU bool, vacancies int) {
	for _, guest := range guests {
		if last.guests[guest.ID].directWatcher && !guest.PadOnly {
			vacancies--
		}
	}
	for _, guest := range guests {
		entry, watches := s.guests[guest.ID], guest.Link != room.QueueLink && !guest.PadOnly
		entry.directWatcher, entry.lost = last.guests[guest.ID].directWatcher && !guest.PadOnly, guest.Lost
		if watches && !hasSFU && guest.Rights == 0 && !entry.directWatcher && vacancies > 0 {
			entry.directWatcher, vacancies = true, vacancies-1
		}
		switch {
		case guest.Rights != 0, entry.directWatcher, entry.place.AnswerBy != 0:
			entry.stream = signal.DirectStream
		case watches && hasSFU:
			entry.stream = signal.SFUStream
		default:
			entry.stream = signal.NoStream
		}
		entry.urgent = entry.stream == signal.DirectStream || entry.place.Place > 0 && entry.place.Place <= urgentPlaces
		s.guests[guest.ID] = entry
	}
}

// statusFor takes the guest as they are now, so that a player need not wait for a snapshot.
func (s *snapshot) statusFor(id string, guest room.Guest) signal.Status {
	entry := s.guests[id]
	if guest.Rights != 0 {
		entry.stream = signal.DirectStream
	}
	status := signal.Status{
		Stream: entry.stream, Seats: s.seats, Queue: entry.place, Lost: entry.lost, Rights: guest.Usable(), KeysPaused: guest.KeysPaused,
		Self: signal.SelfOf(guest), Standing: guest.Standing, PadOnly: guest.PadOnly, Lent: guest.Lent,
	}
	if guest.HasOwnRights() {
		status.People = s.people
	}
	return status
}

// noticeFor picks the one thing that a guest most needs to know, if any. absent is the text for the status's Absence.
func (s *snapshot) noticeFor(status signal.Status, absent string, uploadDown, videoLost bool) string {
	queued := status.Queue.Place > 0
	switch {
	case s.frozen && queued:
		return "The streamer has paused play. You keep your place in the queue."
	case s.frozen && status.Rights != 0:
		return "The streamer has paused everyone's controls."
	case uploadDown:
		return "The stream is not reaching the audience's server. It comes back by itself."
	case absent != "":
		return absent
	case videoLost && !status.PadOnly:
		return "The streamer's picture is unavailable. It comes back by itself."
	case s.padsStopped && queued && status.Queue.AnswerBy == 0:
		return "Turns are paused while the game is not in front on the streamer's PC. You keep your place."
	case s.padsStopped && status.Rights != 0, s.keysStopped && status.Rights&^model.RightPad != 0:
		return "Controls are paused while the game is not in front on the streamer's PC."
	}
	return ""
}
