package agent

import (
	"cmp"
	"context"
	"reflect"
	"sync/atomic"
	"time"

	"github.com/passpad/passpad/agent/internal/plan"
	"github.com/passpad/passpad/agent/internal/signal"
)

const (
	outageNotice = "The streamer's picture is unavailable. It comes back by itself."
	// Changes that come closer together than this are announced as one.
	heraldGap = 20 * time.Millisecond
)

// bulletin is the part of a page's status that is the same for everyone.
type bulletin struct {
	stale  chan struct{}
	outage atomic.Bool
	seats  atomic.Pointer[[]signal.Seat]
}

func (h *Host) setOutage(lost bool) {
	h.bulletin.outage.Store(lost)
	nudge(h.bulletin.stale)
}

// herald tells every page of changes to the room, until ctx ends.
func (h *Host) herald(ctx context.Context) {
	for ctx.Err() == nil {
		var seats []signal.Seat
		for i, pad := range h.input.Seats() {
			guest := h.room.Guest(h.room.Holder(i + 1))
			seats = append(seats, signal.Seat{Seat: i + 1, Player: pad.Player, Guest: guest.ID, Name: guest.Name, Away: guest.Away})
		}
		h.bulletin.seats.Store(&seats)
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
	h := v.host
	status := signal.Status{
		Serial: v.told.Serial, Rights: h.room.Rights(v.id), Pads: v.input.Pads(), Limit: cmp.Or(v.stream().Limit, string(plan.LimitNone)),
	}
	if seats := h.bulletin.seats.Load(); seats != nil {
		status.Seats = *seats
	}
	if h.bulletin.outage.Load() {
		status.Notice = outageNotice
	}
	if sub := v.subscription(); sub != nil {
		sub.SetPlayer(status.Rights != 0)
	}
	if !reflect.DeepEqual(status, v.told) {
		status.Serial++
		v.told = status
		v.send(status)
	}
}
