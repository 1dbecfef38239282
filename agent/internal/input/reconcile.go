package input

import (
	"time"

	"github.com/passpad/passpad/agent/internal/room"
	"github.com/passpad/passpad/agent/model"
	"github.com/passpad/passpad/gamepad"
	"github.com/passpad/passpad/internal/inputwire"
)

// Rearrange makes a change to the room's seats or rights, and brings the devices into line with it before any
// further packet is taken.
func (r *Router) Rearrange(change func() error, now time.Time) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if err := change(); err != nil {
		return err
	}
	r.reconcile(now)
	return nil
}

// Update is [Router.Rearrange] for a change that cannot fail.
func (r *Router) Update(change func(), now time.Time) {
	r.mu.Lock()
	defer r.mu.Unlock()
	change()
	r.reconcile(now)
}

func (r *Router) reconcile(now time.Time) {
	holders := r.cfg.Room.Holders()
	keysWereStopped := r.keysStopped
	if r.padsStopped, r.keysStopped = r.cfg.Room.Stopped(); r.keysStopped != keysWereStopped {
		r.interruptKeys(now)
	}
	for _, d := range r.devices {
		if d.seat != nil && (d.seat.number > len(holders) || holders[d.seat.number-1] != d.guest.id) {
			d.unseat(now)
		}
		guest := r.cfg.Room.Guest(d.guest.id)
		r.reconcilePad(d, guest, now)
		r.reconcileKeyboardMouse(d, guest, keysWereStopped)
	}
	r.checkTextRights()
	r.fitSeats(len(holders))
	for i, holder := range holders {
		r.seats[i].follow(r.route, r.keysStopped)
		if g := r.guests[holder]; g != nil && r.seats[i].user == nil {
			g.fill(r.seats[i])
		}
	}
	r.nudge()
}

func (r *Router) reconcilePad(d *device, guest room.Guest, now time.Time) {
	if d.withheld = guest.Withheld; d.seat != nil && !now.Before(d.seat.pausedUntil) {
		d.seat.apply(r.allowed(d), now)
	}
	if !guest.Usable().Has(model.RightPad) {
		d.pad, d.state = inputwire.PadReceiver{}, gamepad.State{}
	}
}

func (r *Router) reconcileKeyboardMouse(d *device, guest room.Guest, wereStopped bool) {
	hasKeyboard, hasMouse := guest.Usable().Has(model.RightKeyboard), guest.Usable().Has(model.RightMouse)
	if !hasKeyboard {
		d.keys.Reset()
	} else if d.keysPaused != guest.KeysPaused {
		d.keys.Interrupt()
	}
	if !hasMouse || wereStopped || d.keysPaused {
		d.mouse.Interrupt() // a stalled link may yet bring the clicks of that time
	}
	d.keysPaused = guest.KeysPaused
	if !hasKeyboard || !r.keysAllowed(d) {
		r.releaseKeys(d)
	}
	if !hasMouse || !r.keysAllowed(d) {
		r.keyboardMouse.buttons.release(&d.heldButtons)
	}
}
