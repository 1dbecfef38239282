package agent

import (
	"cmp"
	"context"
	"slices"
	"sync/atomic"
	"time"

	"github.com/passpad/passpad/agent/internal/room"
	"github.com/passpad/passpad/agent/internal/signal"
	"github.com/passpad/passpad/internal/wake"
)

const (
	// Changes that come closer together than this are announced as one.
	heraldGap = 20 * time.Millisecond
	// The rest of the audience is told in rounds, this many in each gap, so that no burst holds up a frame.
	roundBatch = 10
	// frontPlaces of the queue are told at once.
	frontPlaces = 8
)

// bulletin is what pages are told of the room, worked out once for all of them.
type bulletin struct {
	stale  chan struct{}
	outage atomic.Bool
	latest atomic.Pointer[edition]
}

// edition never changes.
type edition struct {
	seats   []signal.Seat
	queue   []string
	entries map[string]entry
	frozen  bool
	// Unless the room is frozen, these are for want of focus.
	padsStopped, deskStopped bool
}

// entry is one guest's part of an edition.
type entry struct {
	place  signal.Place
	stream string
	// front guests hear of each change at once. A direct watcher is one of the few whom the host serves itself.
	front, directWatcher bool
}

func (h *Host) setOutage(lost bool) {
	h.bulletin.outage.Store(lost)
	wake.Nudge(h.bulletin.stale)
}

// herald tells pages of changes to the room, until ctx ends.
func (h *Host) herald(ctx context.Context) {
	var round []*visit // who the present round has yet to reach
	var toldQueue []string
	for stale, owed := true, false; ctx.Err() == nil; {
		if stale {
			h.tellFront()
			owed = true
		}
		if owed && len(round) == 0 {
			round, owed = h.visits.all(), false
			if queue := h.bulletin.latest.Load().queue; !slices.Equal(toldQueue, queue) {
				toldQueue = queue
				h.events.post(QueueEvent{queue})
			}
		}
		batch := min(len(round), roundBatch)
		for _, v := range round[:batch] {
			v.statusChanged()
		}
		round = round[batch:]
		wake.Sleep(ctx, heraldGap)
		if stale = len(h.bulletin.stale) > 0; stale || len(round) == 0 && !owed {
			select {
			case <-ctx.Done():
			case <-h.bulletin.stale:
			}
			stale = true
		}
	}
}

// tellFront makes a new edition, and tells those who cannot wait for their round.
func (h *Host) tellFront() {
	last := h.bulletin.latest.Load()
	next := h.edit(last)
	h.bulletin.latest.Store(next)
	for _, v := range h.visits.all() {
		was, now := last.entries[v.id], next.entries[v.id]
		if was.front || now.front || was.stream != now.stream || (was.place.Place == 0) != (now.place.Place == 0) {
			v.statusChanged()
		}
	}
}

func (h *Host) edit(last *edition) *edition {
	view := h.room.View()
	e := &edition{
		queue: make([]string, 0, len(view.Queue)), entries: make(map[string]entry, len(view.Guests)),
		frozen: view.Frozen, deskStopped: !view.Focused, padsStopped: view.PadsStopped,
	}
	for i, pad := range h.input.Seats() {
		seat := view.Seats[i]
		name := seat.Holder.PublicName()
		if seat.Holder.Link == room.PlayLink { // the streamer chose who gets that link
			name = seat.Holder.Name
		}
		e.seats = append(e.seats, signal.Seat{
			Seat: i + 1, Player: cmp.Or(pad.Player, seat.Player), Reserved: string(seat.Reserved),
			Guest: seat.Holder.ID, Name: name, Away: seat.Holder.Away, Ends: unixMilli(seat.Ends),
		})
	}
	for i, place := range view.Queue {
		e.queue = append(e.queue, place.Guest.ID)
		e.entries[place.Guest.ID] = entry{place: signal.Place{Place: i + 1, AnswerBy: unixMilli(place.AnswerBy), Ready: place.Ready}}
	}
	h.shareStreams(e, last, view.Guests)
	return e
}

// shareStreams decides who is served directly. A watcher who is keeps that for as long as they stay, and the next in
// line is too, so that their picture is there when their turn begins.
func (h *Host) shareStreams(e, last *edition, guests []room.Guest) {
	vacancies := h.cfg.Audience.Direct
	for _, guest := range guests {
		if last.entries[guest.ID].directWatcher {
			vacancies--
		}
	}
	for _, guest := range guests {
		now, watches := e.entries[guest.ID], guest.Link != room.QueueLink
		now.directWatcher = last.entries[guest.ID].directWatcher
		if watches && h.sfu.viewer == nil && guest.Rights == 0 && !now.directWatcher && vacancies > 0 {
			now.directWatcher, vacancies = true, vacancies-1
		}
		switch {
		case guest.Rights != 0, now.directWatcher, now.place.AnswerBy != 0:
			now.stream = signal.DirectStream
		case watches && h.sfu.viewer != nil:
			now.stream = signal.SFUStream
		case now.place.Place == 1:
			now.stream = signal.DirectStream
		default:
			now.stream = signal.NoStream
		}
		now.front = now.stream == signal.DirectStream || now.place.Place > 0 && now.place.Place <= frontPlaces
		e.entries[guest.ID] = now
	}
}

func unixMilli(t time.Time) int64 {
	if t.IsZero() {
		return 0
	}
	return t.UnixMilli()
}
