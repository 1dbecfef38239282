package agent

import (
	"fmt"
	"time"

	"github.com/passpad/passpad/agent/internal/room"
	"github.com/passpad/passpad/haptics"
)

// maxBuzz bounds a buzz, so that a slip of the finger does not rattle a pad for an hour.
const maxBuzz = time.Minute

// Why a change to the room is refused.
var (
	ErrNoGuest = room.ErrNoGuest
	ErrNoSeat  = room.ErrNoSeat
)

// SetRights changes what a guest may do, at once. Whatever they held by a right that they lose is released,
// and with the pad go their seats.
func (h *Host) SetRights(guest string, rights Rights) error {
	return h.input.Rearrange(func() error { return h.room.SetRights(guest, rights) }, time.Now())
}

// GiveSeat hands a seat to a guest, with the right to a pad, or frees it if guest is empty. A guest who has
// another seat swaps with this one's holder. The game sees no unplug, and a neutral pad in between.
func (h *Host) GiveSeat(seat int, guest string) error {
	return h.input.Rearrange(func() error { return h.room.GiveSeat(seat, guest) }, time.Now())
}

// Buzz rumbles a seat for up to a minute, on top of what the game asks. It replaces the seat's last buzz.
func (h *Host) Buzz(seat int, motors haptics.Motors, length time.Duration) error {
	if err := h.room.CheckSeat(seat); err != nil {
		return err
	}
	if length < 0 || length > maxBuzz {
		return fmt.Errorf("a buzz lasts from 0 to %d ms, not %d", maxBuzz.Milliseconds(), length.Milliseconds())
	}
	h.input.Buzz(seat, motors, length, time.Now())
	return nil
}
