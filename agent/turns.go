package agent

import (
	"context"
	"time"

	"github.com/passpad/passpad/agent/internal/room"
	"github.com/passpad/passpad/haptics"
	"github.com/passpad/passpad/internal/wake"
)

const (
	turnTick     = 100 * time.Millisecond
	lastCallBuzz = 400 * time.Millisecond
)

// Skip ends a seat's turn now, or for seat 0 the longest that is not locked, and calls the next in line.
func (h *Host) Skip(seat int) error {
	return h.rearrange(func() error {
		guest, seat, err := h.room.Skip(seat, time.Now())
		if guest != "" {
			h.events.post(SkipEvent{Guest: guest, Seat: seat, Cause: "streamer"})
		}
		return err
	})
}

// Enqueue puts a guest at the back of the queue, whatever the [Rules] say.
func (h *Host) Enqueue(guest string) error { return h.room.Enqueue(guest, time.Now()) }

// Dequeue takes a guest out of the queue, or out of a seat that was lent to them.
func (h *Host) Dequeue(guest string) error {
	return h.rearrange(func() error { return h.room.Lower(guest, time.Now()) })
}

// referee passes the pad, until ctx ends.
func (h *Host) referee(ctx context.Context) {
	for {
		var notices []room.Notice
		var waiting bool
		_ = h.rearrange(func() error {
			notices, waiting = h.room.Advance(time.Now())
			return nil
		})
		for _, notice := range notices {
			h.announceTurn(notice)
		}
		var tick <-chan time.Time
		if waiting {
			tick = time.After(turnTick)
		}
		wake.Sleep(ctx, heraldGap)
		select {
		case <-ctx.Done():
			return
		case <-h.unrefereed:
		case <-tick:
		}
	}
}

func (h *Host) announceTurn(notice room.Notice) {
	switch notice.What {
	case room.Seated:
		h.events.post(TurnEvent{Guest: notice.Guest, Seat: notice.Seat})
	case room.Warned:
		h.input.Buzz(notice.Seat, haptics.Motors{Strong: 0xa000, Weak: 0xa000}, lastCallBuzz, time.Now())
	case room.Silent:
		h.events.post(SkipEvent{Guest: notice.Guest, Cause: "silent"})
	case room.Idle:
		h.events.post(SkipEvent{Guest: notice.Guest, Seat: notice.Seat, Cause: "idle"})
	}
}
