package agent

import (
	"net/http"
	"time"

	"github.com/passpad/passpad/agent/internal/console"
	"github.com/passpad/passpad/agent/internal/room"
)

const overlayPlaces = 10

// overlayState is all that the overlay's address gives: no ID, and no name that has not been approved.
type overlayState struct {
	Seats []overlaySeat `json:"seats"`
	// Queue names the first few of those Waiting.
	Queue   []string `json:"queue"`
	Waiting int      `json:"waiting"`
	Frozen  bool     `json:"frozen"`
}

type overlaySeat struct {
	Seat       int    `json:"seat"`
	Player     int    `json:"player"`
	Reserved   string `json:"reserved,omitempty"`
	Name       string `json:"name"`
	Away       bool   `json:"away"`
	TurnLeftMS int    `json:"turn_left_ms"`
}

func (h *Host) serveOverlay(w http.ResponseWriter, r *http.Request) {
	if !h.links.code(room.OverlayLink).Matches(console.Bearer(r)) {
		console.Fail(w, http.StatusUnauthorized, "this overlay's address is out of date: copy it again from the console")
		return
	}
	view := h.room.View()
	state := overlayState{Queue: []string{}, Waiting: len(view.Queue), Frozen: view.Frozen}
	for i, pad := range h.input.Seats() {
		seat := view.Seats[i]
		state.Seats = append(state.Seats, overlaySeat{
			i + 1, pad.Player, string(seat.Reserved), seat.Holder.PublicName(), seat.Holder.Away, millisecondsLeft(seat.Ends),
		})
	}
	for _, place := range view.Queue[:min(len(view.Queue), overlayPlaces)] {
		state.Queue = append(state.Queue, place.Guest.PublicName())
	}
	console.Reply(w, http.StatusOK, state)
}

// millisecondsLeft is 0 only for the zero time.
func millisecondsLeft(until time.Time) int {
	if until.IsZero() {
		return 0
	}
	return max(1, int(time.Until(until).Milliseconds()))
}
