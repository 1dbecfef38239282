package agent

import (
	"context"
	"errors"
	"reflect"
	"time"

	"github.com/passpad/passpad/agent/internal/room"
	"github.com/passpad/passpad/agent/internal/signal"
)

const (
	maxModerators = 8
	// maxListed keeps a moderator's page quick, and its message within a hub's limit.
	maxListed       = 40
	moderatorsRound = 250 * time.Millisecond
)

// moderate serves a moderator's page for as long as its link is the room's.
func (h *Host) moderate(ctx context.Context, conn *signal.Conn, code string) error {
	defer h.moderators.Add(-1)
	if h.moderators.Add(1) > maxModerators {
		return signal.ErrManyModerators
	}
	conn.Send(signal.Welcome{Hello: h.hello()})
	round := time.NewTicker(moderatorsRound)
	defer round.Stop()
	var told signal.Overview
	for {
		if overview := h.overview(); !reflect.DeepEqual(overview, told) {
			told = overview
			overview.Now = time.Now().UnixMilli()
			conn.Send(overview)
		}
		var order signal.Message
		select {
		case <-ctx.Done():
			return ctx.Err()
		case err := <-conn.Failed():
			return err
		case order = <-conn.Incoming():
		case <-round.C:
		}
		if !h.links.code(room.ModeratorLink).Matches(code) {
			return signal.ErrWrongCode
		}
		if err := h.obeyModerator(order); err != nil {
			conn.Send(signal.Declined{Message: err.Error()})
		}
	}
}

func (h *Host) obeyModerator(order signal.Message) error {
	switch order.Type {
	case "":
		return nil
	case "admit":
		return h.Admit(order.Guest)
	case "skip":
		return h.Skip(order.Seat)
	case "remove":
		return h.Remove(order.Guest)
	case "freeze":
		h.SetFrozen(true)
		return nil
	}
	return errors.New("a moderator can only admit, skip, remove and freeze")
}

func (h *Host) overview() signal.Overview {
	view := h.room.View()
	list := func(guests []room.Guest) []signal.Person {
		people := []signal.Person{}
		for _, guest := range guests[:min(len(guests), maxListed)] {
			people = append(people, signal.Person{ID: guest.ID, Name: guest.Name})
		}
		return people
	}
	var queue []room.Guest
	for _, place := range view.Queue {
		queue = append(queue, place.Guest)
	}
	overview := signal.Overview{
		Frozen: view.Frozen, Knocking: list(view.Knocking), Queue: list(queue), Guests: list(view.Guests),
		Waiting: len(queue), Present: len(view.Guests),
	}
	for i, seat := range view.Seats {
		holder := seat.Holder
		overview.Seats = append(overview.Seats, signal.Seat{
			Seat: i + 1, Guest: holder.ID, Name: holder.Name, Away: holder.Away, Ends: unixMilli(seat.Ends), Reserved: string(seat.Reserved),
		})
	}
	return overview
}
