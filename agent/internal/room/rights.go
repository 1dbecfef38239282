package room

import (
	"slices"

	"github.com/passpad/passpad/agent/model"
)

// keyboardAndMouse reach whatever is shared, so they are given for one source and not for any other.
const keyboardAndMouse = model.RightKeyboard | model.RightMouse

// Rights returns what a guest may do now: nothing, once they have left.
func (r *Room) Rights(id string) model.Rights {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.rights(id) &^ r.unusable
}

func (r *Room) rights(id string) model.Rights {
	switch guest := r.byID[id]; {
	case guest == nil || guest.Knocking:
		return 0
	case r.seatOf(id) >= 0:
		return guest.Rights | model.RightPad
	default:
		return guest.Rights
	}
}

// Usable is the rights that the guest can use with the present source. Their page is told these, so that keys which cannot
// reach the game work their pad instead.
func (g Guest) Usable() model.Rights { return g.Rights &^ g.unusable }

// HasOwnRights reports whether the guest has any but a pad that is lent with a seat. One who has none is a watcher.
func (g Guest) HasOwnRights() bool {
	return g.Rights&^model.RightPad != 0 || g.Rights.Has(model.RightPad) && !g.Lent
}

// SetSourcePadsOnly says that the source takes no keys or mouse. Guests keep those rights for when it does, but cannot use them.
func (r *Room) SetSourcePadsOnly(padsOnly bool) {
	defer r.edit()()
	r.unusable = 0
	if padsOnly {
		r.unusable = keyboardAndMouse
	}
}

// GrantsKeyboardMouse reports whether anyone in the room has the right to either.
func (r *Room) GrantsKeyboardMouse() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.ContainsFunc(r.guests, func(g *Guest) bool { return !g.Knocking && g.Rights&keyboardAndMouse != 0 })
}

// grant gives a newcomer what their link or invite grants at this moment, which may be less than when they presented it.
func (r *Room) grant(guest *Guest) {
	if at := slices.IndexFunc(r.invites, func(i Invite) bool { return guest.Link == InviteLink && i.Code == guest.invite }); at >= 0 {
		guest.Rights, guest.Revoked = r.invites[at].Rights, r.invites[at].Revoked
	} else if guest.Link.forPlayers() {
		guest.Rights &^= r.linkBarred
		guest.Rights, guest.Revoked = guest.Rights&^r.linkRevoked, guest.Rights&r.linkRevoked
	}
}

func (r *Room) setRights(guest *Guest, rights model.Rights) {
	// Keys that are granted with no seat to go with them are meant to work without one.
	if seated := r.seatOf(guest.ID) >= 0; seated && !rights.Has(model.RightPad) || !seated && rights&^guest.Rights&^model.RightPad != 0 {
		guest.TakesTurns = false
	}
	switch {
	case !rights.Has(model.RightPad):
		for _, number := range r.seatsOf(guest.ID) { // claims too, or a return would lend them a pad again
			r.sit(number-1, "")
		}
	case !guest.Rights.Has(model.RightPad) && r.seatOf(guest.ID) >= 0:
		// The list of rights shows a lent pad too, so it comes back with any change to the others.
		rights &^= model.RightPad
	}
	guest.Rights, guest.Revoked = rights, 0
}

// AllowEveryone follows a change of what the play link grants. Every guest and invite loses what is not allowed, for good.
// What has been added goes to those who came by that link or as friends, unless the streamer has left them no right.
// If the change is only recalled from a game's settings, nobody gets back a right that the streamer took from them in person.
func (r *Room) AllowEveryone(allowed, added model.Rights, recalled bool) {
	defer r.edit()()
	r.linkRevoked, r.linkBarred = 0, ^allowed
	for _, guest := range slices.Concat(r.guests, r.departed) {
		if guest.Rights|guest.Revoked != 0 && !guest.Removed && guest.Link.forPlayers() {
			if !recalled {
				guest.Denied &^= added
			}
			guest.Rights |= added &^ guest.Denied
		}
		revoked := guest.Revoked & allowed &^ guest.Rights
		if lost := guest.Rights &^ allowed; lost.Has(model.RightPad) {
			r.setRights(guest, guest.Rights&allowed)
			r.dequeue(guest.ID)
			guest.TakesTurns = false // or their keys would wait for a seat that they cannot take
		}
		guest.Rights, guest.Revoked = guest.Rights&allowed, revoked
	}
	for i := range r.invites {
		r.invites[i].Rights &= allowed
		r.invites[i].Revoked &= allowed
	}
}

// Disallow takes rights for good from those who came by the play link, once that no longer grants them.
func (r *Room) Disallow(rights model.Rights) {
	defer r.edit()()
	for _, guest := range slices.Concat(r.guests, r.departed) {
		if guest.Link.forPlayers() {
			revoked := guest.Revoked &^ rights
			if guest.Rights&rights != 0 {
				r.setRights(guest, guest.Rights&^rights)
			}
			guest.Revoked = revoked
		}
	}
}
