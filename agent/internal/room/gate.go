package room

import (
	"errors"
	"fmt"
	"net/netip"
	"slices"
	"time"
)

const (
	maxKnocking = 16
	maxBans     = 4096
	maxInvites  = 4096
	// InviteLife is how long an unused invite works.
	InviteLife   = 24 * time.Hour
	maxOutsideID = 128
)

// Why a guest is not let in.
var (
	ErrFull    = errors.New("the room is full")
	ErrBanned  = errors.New("the guest is banned")
	ErrRemoved = errors.New("the guest was removed")
)

// Ban keeps out a browser, its network, and whoever is invited under its outside ID.
type Ban struct {
	// ID and Name are the guest's.
	ID        string       `json:"id"`
	Name      string       `json:"name"`
	Client    Digest       `json:"client"`
	Network   netip.Prefix `json:"network"`
	OutsideID string       `json:"outside_id,omitempty"`
}

// Invite lets one browser in, under a name that is approved already.
type Invite struct {
	Code      Digest    `json:"code"`
	Name      string    `json:"name"`
	OutsideID string    `json:"outside_id,omitempty"`
	Rights    Rights    `json:"rights"`
	Expires   time.Time `json:"expires"`
}

func (g *Guest) samePerson(other *Guest) bool {
	return g.ID == other.ID || g.Client == other.Client && g.Client != hash("") || g.OutsideID != "" && g.OutsideID == other.OutsideID
}

// Loopback is nobody's network in particular: a proxy that names no address brings everyone from there.
func (g *Guest) sameNetwork(other *Guest) bool {
	return g.Network.IsValid() && g.Network == other.Network && !g.Network.Addr().IsLoopback() && !g.Network.Addr().IsUnspecified()
}

// banned spares those who share a banned network but were in before.
func (r *Room) banned(guest *Guest, newcomer bool) bool {
	return slices.ContainsFunc(r.bans, func(ban Ban) bool {
		culprit := &Guest{ID: ban.ID, Client: ban.Client, Network: ban.Network, OutsideID: ban.OutsideID}
		return guest.samePerson(culprit) || newcomer && guest.sameNetwork(culprit)
	})
}

// fits keeps watchers out of the places that players need, and knockers from filling the room.
func (r *Room) fits(guest *Guest) bool {
	var watchers, knocking, neighbours int
	for _, other := range r.guests {
		switch {
		case other.Knocking && guest.sameNetwork(other):
			knocking, neighbours = knocking+1, neighbours+1
		case other.Knocking:
			knocking++
		case other.Rights == 0:
			watchers++
		}
	}
	if guest.Knocking {
		return knocking < maxKnocking && neighbours < r.rules.PerAddress
	}
	if guest.Rights == 0 {
		return watchers < MaxWatchers
	}
	return len(r.guests)-knocking-watchers < MaxGuests
}

// Admit lets in a guest who is knocking, or for the empty ID the one who has knocked longest.
func (r *Room) Admit(id string) (Guest, error) {
	defer r.edit()()
	at := slices.IndexFunc(r.guests, func(g *Guest) bool { return g.Knocking && (id == "" || g.ID == id) })
	if at < 0 {
		return Guest{}, fmt.Errorf("%w, or are not knocking", ErrNoGuest)
	}
	admitted := *r.guests[at]
	if admitted.Knocking = false; !r.fits(&admitted) {
		return Guest{}, fmt.Errorf("%w: remove someone first", ErrFull)
	}
	*r.guests[at] = admitted
	return admitted, nil
}

// Remove takes a guest out at once. Their token is then refused, so that their page does not rejoin by itself.
// With ban, so is any later join of theirs, and they may have left already.
func (r *Room) Remove(id string, ban bool) error {
	defer r.edit()()
	guest := r.known(id)
	switch {
	case guest == nil || !ban && r.byID[id] == nil:
		return ErrNoGuest
	case ban && len(r.bans) >= maxBans:
		return fmt.Errorf("there are %d bans already: lift some", maxBans)
	case ban && !slices.ContainsFunc(r.bans, func(b Ban) bool { return b.ID == id }):
		r.bans = append(r.bans, Ban{guest.ID, guest.Name, guest.Client, guest.Network, guest.OutsideID})
	}
	guest.Removed = true
	if r.byID[id] != nil {
		r.cool(guest)
		r.freeSeats(id)
		r.depart(guest)
	}
	return nil
}

// Barred lists those who are still in the room though a ban covers them: a banned browser's other tabs, or others
// invited under its outside ID.
func (r *Room) Barred() (ids []string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, guest := range r.guests {
		if r.banned(guest, false) {
			ids = append(ids, guest.ID)
		}
	}
	return ids
}

// Bans lists them, oldest first.
func (r *Room) Bans() []Ban {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.bans)
}

// Unban lifts the ban that has a guest's ID.
func (r *Room) Unban(id string) error {
	defer r.edit()()
	before := len(r.bans)
	if r.bans = slices.DeleteFunc(r.bans, func(b Ban) bool { return b.ID == id }); len(r.bans) == before {
		return fmt.Errorf("%w, or are not banned", ErrNoGuest)
	}
	return nil
}

// Invite returns the code of a new invite.
func (r *Room) Invite(name, outsideID string, rights Rights, now time.Time) (Code, error) {
	defer r.edit()()
	r.invites = slices.DeleteFunc(r.invites, func(i Invite) bool { return now.After(i.Expires) })
	if len(r.invites) >= maxInvites {
		return "", fmt.Errorf("%d invites are still unused: wait for some to lapse, or void them all", maxInvites)
	}
	if len(outsideID) > maxOutsideID {
		return "", fmt.Errorf("the outside ID has %d bytes, and may have %d", len(outsideID), maxOutsideID)
	}
	code := NewCode()
	r.invites = append(r.invites, Invite{code.digest(), cleanName(name), outsideID, rights, now.Add(InviteLife)})
	return code, nil
}

// Invited returns the invite that a typed code belongs to. [Room.Join] uses it up.
func (r *Room) Invited(typed string, now time.Time) (Invite, bool) {
	if len(typed) > maxTypedBytes {
		return Invite{}, false
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	given := Code(typed).digest()
	at := slices.IndexFunc(r.invites, func(i Invite) bool { return i.Code.equals(given) && !now.After(i.Expires) })
	if at < 0 {
		return Invite{}, false
	}
	return r.invites[at], true
}

// Dress gives a new guest what an invite grants.
func (i Invite) Dress(guest Guest) Guest {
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
