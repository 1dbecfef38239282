package agent

import (
	"time"

	"github.com/passpad/passpad/agent/internal/room"
)

// Invitee is who an invite is for.
type Invitee struct {
	// Name is approved for the stream. Without one, the guest gives their own.
	Name string `json:"name"`
	// OutsideID is who the inviter knows them as. It holds one place in the queue, and is banned with the guest.
	OutsideID string `json:"outside_id"`
	// Rights are none for a watcher, who may queue.
	Rights Rights `json:"rights"`
}

// Invite is a link that lets one browser in.
type Invite struct {
	URL     string    `json:"url"`
	Expires time.Time `json:"expires"`
}

// Invite mints a link that works once, within a day, with no knocking.
func (h *Host) Invite(who Invitee) (Invite, error) {
	now := time.Now()
	code, err := h.room.Invite(who.Name, who.OutsideID, room.Rights(who.Rights), now)
	if err != nil {
		return Invite{}, err
	}
	return Invite{URL: h.ways.current.Load().base() + "#" + string(code), Expires: now.Add(room.InviteLife).UTC().Truncate(time.Second)}, nil
}

// VoidInvites cancels all invites that have not been used.
func (h *Host) VoidInvites() { h.room.VoidInvites() }
