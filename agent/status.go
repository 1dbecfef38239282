package agent

import (
	"cmp"
	"context"
	"reflect"
	"slices"
	"sync/atomic"
	"time"

	"github.com/passpad/passpad/agent/internal/plan"
	"github.com/passpad/passpad/agent/internal/room"
	"github.com/passpad/passpad/agent/internal/signal"
)

const (
	outageNotice    = "The streamer's picture is unavailable. It comes back by itself."
	frozenNotice    = "The streamer has paused everyone's controls."
	unfocusedNotice = "Controls are paused while the game is not in front on the streamer's PC."
	// Changes that come closer together than this are announced as one.
	heraldGap = 20 * time.Millisecond
)

// bulletin is what pages are told of the room, worked out once for all of them.
type bulletin struct {
	stale  chan struct{}
	outage atomic.Bool
	latest atomic.Pointer[edition]
}

type edition struct {
	seats  []signal.Seat
	queue  []string
	places map[string]signal.Place
	frozen bool
	// padsStopped and deskStopped are for want of focus.
	padsStopped, deskStopped bool
}

func (h *Host) setOutage(lost bool) {
	h.bulletin.outage.Store(lost)
	nudge(h.bulletin.stale)
}

// herald tells every page of changes to the room, until ctx ends.
func (h *Host) herald(ctx context.Context) {
	for ctx.Err() == nil {
		next := h.edit()
		if last := h.bulletin.latest.Swap(next); !slices.Equal(last.queue, next.queue) {
			h.events.post(QueueEvent{next.queue})
		}
		for _, v := range h.visits.all() {
			v.statusChanged()
		}
		rest(ctx, heraldGap)
		select {
		case <-ctx.Done():
		case <-h.bulletin.stale:
		}
	}
}

func (h *Host) edit() *edition {
	view, focused := h.room.View(), h.input.Focused()
	e := &edition{
		queue: []string{}, places: map[string]signal.Place{},
		frozen: view.Frozen, deskStopped: !focused, padsStopped: !focused && !view.Rules.BackgroundPads,
	}
	for i, pad := range h.input.Seats() {
		seat := view.Seats[i]
		name := seat.Holder.PublicName()
		if seat.Holder.Link == room.PlayLink { // the streamer chose who gets that link
			name = seat.Holder.Name
		}
		e.seats = append(e.seats, signal.Seat{
			Seat: i + 1, Player: pad.Player, Guest: seat.Holder.ID, Name: name, Away: seat.Holder.Away, Ends: unixMilli(seat.Ends),
		})
	}
	for i, place := range view.Queue {
		e.queue = append(e.queue, place.Guest.ID)
		e.places[place.Guest.ID] = signal.Place{Place: i + 1, AnswerBy: unixMilli(place.AnswerBy), Ready: place.Ready}
	}
	return e
}

func unixMilli(t time.Time) int64 {
	if t.IsZero() {
		return 0
	}
	return t.UnixMilli()
}

func rest(ctx context.Context, length time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(length):
	}
}

func (v *visit) statusChanged() { nudge(v.stale) }

// retell sends the status even if it is unchanged, since the last may have been lost with its socket or channel.
func (v *visit) retell() {
	v.told = signal.Status{Serial: v.told.Serial}
	v.tell()
}

func (v *visit) tell() {
	status := v.status()
	if sub := v.subscription(); sub != nil {
		sub.SetPlayer(status.Rights != 0)
	}
	if !reflect.DeepEqual(status, v.told) {
		status.Serial++
		v.told = status
		status.Now = time.Now().UnixMilli()
		v.send(status)
	}
}

func (v *visit) status() signal.Status {
	h := v.host
	guest, news := h.room.Guest(v.id), h.bulletin.latest.Load()
	status := signal.Status{
		Serial: v.told.Serial, Stream: signal.NoStream, Knocking: guest.Knocking,
		Rights: guest.Rights, Pads: v.input.Pads(), Seats: []signal.Seat{}, Limit: cmp.Or(v.stream().Limit, string(plan.LimitNone)),
	}
	if guest.Knocking || guest.ID == "" {
		return status
	}
	status.Stream, status.Seats, status.Queue = signal.DirectStream, news.seats, news.places[v.id]
	switch {
	case news.frozen && guest.Rights != 0:
		status.Notice = frozenNotice
	case h.bulletin.outage.Load():
		status.Notice = outageNotice
	case news.padsStopped && guest.Rights != 0, news.deskStopped && guest.Rights&^RightPad != 0:
		status.Notice = unfocusedNotice
	}
	return status
}
