package agent

import (
	"fmt"
	"time"

	"github.com/passpad/passpad/agent/internal/room"
	"github.com/passpad/passpad/agent/internal/signal"
	"github.com/passpad/passpad/haptics"
	"github.com/passpad/passpad/internal/wake"
)

// maxBuzz bounds a buzz, so that a slip of the finger does not rattle a pad for an hour.
const maxBuzz = time.Minute

// Why a change to the room is refused.
var (
	ErrNoGuest = room.ErrNoGuest
	ErrNoSeat  = room.ErrNoSeat
)

// Controls is a set of a pad's buttons and triggers. In JSON it is a list of names.
type Controls = room.Controls

// ParseControls reads a list such as "start,guide", in any case and with any spacing, or "none".
func ParseControls(list string) (Controls, error) { return room.ParseControls(list) }

// Rules are what the streamer has decided about getting in and taking turns.
type Rules = room.Rules

// DefaultRules admit at once, rotate nothing, and withhold Guide.
func DefaultRules() Rules { return room.DefaultRules() }

// GuestChange is what can be altered about a guest. A nil field stays as it is.
type GuestChange = room.Change

// rearrange changes the room, and returns once the devices have followed.
func (h *Host) rearrange(change func() error) error { return h.input.Rearrange(change, time.Now()) }

// SetRules replaces them at once.
func (h *Host) SetRules(rules Rules) error {
	return h.rearrange(func() error { return h.room.SetRules(rules) })
}

// ChangeGuest takes effect at once. Whatever the guest held by a right that they lose is released.
func (h *Host) ChangeGuest(guest string, change GuestChange) error {
	return h.rearrange(func() error { return h.room.Change(guest, change) })
}

// Admit lets in a guest who is knocking, or for the empty ID the one who has knocked longest.
func (h *Host) Admit(guest string) error {
	return h.visits.holding(func() error {
		admitted, err := h.room.Admit(guest)
		if err == nil {
			h.events.post(JoinEvent{Guest: admitted.ID, Name: admitted.Name})
		}
		return err
	})
}

// Remove sends a guest away, or refuses one who is knocking. Their link still lets them come again.
func (h *Host) Remove(guest string) error { return h.remove(guest, false, signal.ErrRemoved) }

// Ban removes a guest, and keeps out their browser, their network and their invite's outside ID.
func (h *Host) Ban(guest string) error {
	if err := h.remove(guest, true, signal.ErrBanned); err != nil {
		return err
	}
	for _, double := range h.room.Barred() {
		_ = h.remove(double, false, signal.ErrBanned) // fails only for one who has just left
	}
	return nil
}

func (h *Host) remove(guest string, ban bool, reason *signal.Refusal) error {
	err := h.rearrange(func() error { return h.room.Remove(guest, ban) })
	if v := h.visits.find(guest); err == nil && v != nil {
		v.dismiss(reason)
	}
	return err
}

// Ban is one guest who is kept out.
type Ban struct {
	ID        string `json:"id"`
	Name      string `json:"name"`
	OutsideID string `json:"outside_id,omitempty"`
}

// Bans lists them, oldest first. They outlive the links.
func (h *Host) Bans() []Ban {
	bans := []Ban{}
	for _, ban := range h.room.Bans() {
		bans = append(bans, Ban{ban.ID, ban.Name, ban.OutsideID})
	}
	return bans
}

// Unban lifts a ban, by its ID.
func (h *Host) Unban(id string) error { return h.room.Unban(id) }

// GiveSeat hands a seat to a guest, or frees it if guest is empty. A watcher is lent a pad with it. A guest who has
// another seat swaps with this one's holder. The game sees no unplug, and a neutral pad in between.
func (h *Host) GiveSeat(seat int, guest string) error {
	return h.rearrange(func() error { return h.room.GiveSeat(seat, guest) })
}

// LockSeat keeps a seat as it is: nobody takes it, and its turn does not end.
func (h *Host) LockSeat(seat int, locked bool) error { return h.room.LockSeat(seat, locked) }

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

// SetFrozen stops all guests' input and the turns' clock, or resumes them. It drops nobody.
func (h *Host) SetFrozen(frozen bool) {
	_ = h.rearrange(func() error {
		if h.room.SetFrozen(frozen) {
			h.events.post(FreezeEvent{frozen})
		}
		return nil
	})
}

// SetBlank replaces the picture with a card and the sound with silence, or brings them back.
func (h *Host) SetBlank(blank bool) {
	if h.studio.SetBlank(blank) {
		h.events.post(BlankEvent{blank})
		wake.Nudge(h.unsaved)
	}
}

// SetFocused says whether the shared game is in front, as it is taken to be at first. While it is not, keys and
// mouse are released, and so are pads unless the [Rules] let them through. Turns stand still while pads do.
func (h *Host) SetFocused(focused bool) {
	_ = h.rearrange(func() error {
		h.room.SetFocused(focused)
		return nil
	})
}
