package room

import (
	"encoding/hex"
	"fmt"
	"slices"
	"time"

	"github.com/passpad/passpad/agent/model"
)

// inviteLife is how long an unused invite works.
const inviteLife = 24 * time.Hour

const maxInvites, maxOutsideID = 4096, 128

// Invite lets one browser in, under a name that is approved already.
type Invite struct {
	Code      Digest       `json:"code"`
	Name      string       `json:"name"`
	OutsideID string       `json:"outside_id,omitempty"`
	Rights    model.Rights `json:"rights"`
	Revoked   model.Rights `json:"revoked,omitempty"`
	Expires   time.Time    `json:"expires"`
}

// ID names an invite, and gives nothing of its code away.
func (i Invite) ID() string {
	sum := hash(string(i.Code[:]))
	return hex.EncodeToString(sum[:5])
}

// Invite returns the code of a new invite.
func (r *Room) Invite(name, outsideID string, rights model.Rights, now time.Time) (Code, error) {
	defer r.edit()()
	r.invites = slices.DeleteFunc(r.invites, func(i Invite) bool { return now.After(i.Expires) })
	if len(r.invites) >= maxInvites {
		return "", fmt.Errorf("%d invites are still unused: wait for some to lapse, or void them all", maxInvites)
	}
	if len(outsideID) > maxOutsideID {
		return "", fmt.Errorf("the chat account has %d bytes, and may have %d", len(outsideID), maxOutsideID)
	}
	code := NewCode()
	r.invites = append(r.invites, Invite{Code: code.Digest(), Name: cleanName(name), OutsideID: outsideID, Rights: rights, Expires: now.Add(inviteLife)})
	return code, nil
}

// Invited returns the invite that a typed code belongs to. [Room.Join] uses it up.
func (r *Room) Invited(typed string, now time.Time) (Invite, bool) {
	given := Code(typed).Digest()
	r.mu.Lock()
	defer r.mu.Unlock()
	at := slices.IndexFunc(r.invites, func(i Invite) bool { return i.Code.equals(given) && !now.After(i.Expires) })
	if at < 0 {
		return Invite{}, false
	}
	return r.invites[at], true
}

// Apply gives a new guest what an invite grants.
func (i Invite) Apply(guest Guest) Guest {
	guest.Link, guest.Rights, guest.OutsideID, guest.invite = InviteLink, i.Rights, i.OutsideID, i.Code
	if i.Name != "" {
		guest.Name, guest.Approved = i.Name, true
	}
	return guest
}

// VoidInvites drops all that are unused.
func (r *Room) VoidInvites() {
	defer r.edit()()
	r.invites = nil
}

// VoidInvite drops one, if it is unused.
func (r *Room) VoidInvite(id string) {
	defer r.edit()()
	r.invites = slices.DeleteFunc(r.invites, func(i Invite) bool { return i.ID() == id })
}

// Invites lists those that can still be used, oldest first.
func (r *Room) Invites(now time.Time) []Invite {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(r.invites), func(i Invite) bool { return now.After(i.Expires) })
}
