package room

import (
	"slices"

	"github.com/passpad/passpad/agent/model"
)

// Revocation is what [Room.Revoke] has taken, and [Room.Reinstate] would give back.
type Revocation struct {
	// Holders are those who lost rights: guests, present or remembered, and unused invites.
	Holders int
	// Link is what the play link no longer grants.
	Link model.Rights
	// Rights is all that was taken from anyone.
	Rights model.Rights
}

// eachGrant visits every set of rights in the room, and what was revoked from it.
func (r *Room) eachGrant(visit func(rights, revoked *model.Rights)) {
	for _, guest := range slices.Concat(r.guests, r.departed) {
		if !guest.Removed { // whose token is refused for good
			visit(&guest.Rights, &guest.Revoked)
		}
	}
	for i := range r.invites {
		visit(&r.invites[i].Rights, &r.invites[i].Revoked)
	}
}

// Revoke takes the keyboard and the mouse from every guest and invite.
func (r *Room) Revoke() {
	defer r.edit()()
	r.eachGrant(func(rights, revoked *model.Rights) {
		*rights, *revoked = *rights&^keyboardAndMouse, *revoked|*rights&keyboardAndMouse
	})
}

// RevokeFromLink keeps the keyboard and the mouse, if they are among rights, from those who come by the play link.
func (r *Room) RevokeFromLink(rights model.Rights) {
	defer r.edit()()
	r.linkRevoked = rights & keyboardAndMouse
}

// Reinstate gives back all that was revoked.
func (r *Room) Reinstate() {
	defer r.edit()()
	r.linkRevoked = 0
	r.eachGrant(func(rights, revoked *model.Rights) { *rights, *revoked = *rights|*revoked, 0 })
}

// ForgetRevoked makes guests' and invites' loss final.
func (r *Room) ForgetRevoked() {
	defer r.edit()()
	r.eachGrant(func(_, revoked *model.Rights) { *revoked = 0 })
}

// Revoked reports what is revoked now.
func (r *Room) Revoked() Revocation {
	r.mu.Lock()
	defer r.mu.Unlock()
	all := Revocation{Link: r.linkRevoked, Rights: r.linkRevoked}
	r.eachGrant(func(_, revoked *model.Rights) {
		if *revoked != 0 {
			all.Holders, all.Rights = all.Holders+1, all.Rights|*revoked
		}
	})
	return all
}
