package room

import (
	"errors"
	"fmt"
	"slices"

	"github.com/passpad/passpad/agent/internal/fifo"
	"github.com/passpad/passpad/agent/model"
)

// Why a guest is not let in.
var (
	ErrFull    = errors.New("the room is full")
	ErrBanned  = errors.New("the guest is banned")
	ErrRemoved = errors.New("the guest was removed")
)

// Join admits a guest under a cleaned form of their name, or has them knock.
func (r *Room) Join(guest Guest) (Guest, error) {
	defer r.edit()()
	r.grant(&guest)
	guest.Knocking = r.mustKnock(&guest)
	friend := r.friend(guest.Friend)
	if guest.Link == FriendLink && friend == nil {
		return Guest{}, model.ErrNoGuest
	}
	if r.banned(&guest, true) {
		return Guest{}, ErrBanned
	}
	if err := r.checkRoom(&guest); err != nil {
		return Guest{}, err
	}
	if guest.Link == InviteLink {
		invite := slices.IndexFunc(r.invites, func(i Invite) bool { return i.Code == guest.invite })
		if invite < 0 {
			return Guest{}, model.ErrNoGuest
		}
		r.invites = slices.Delete(r.invites, invite, invite+1)
	}
	// Leaving and coming back does not bring back keys that stopped with a turn.
	for _, earlier := range r.left {
		if guest.samePerson(earlier) {
			guest.TakesTurns = earlier.KeysPaused
		}
	}
	if guest.Number = r.nextNumber(); friend != nil {
		guest.Name, guest.Approved = friend.Name, true
	} else {
		guest.Name = r.nameFor(&guest, cleanName(guest.Name))
	}
	r.enter(&guest)
	return guest, nil
}

func (r *Room) mustKnock(guest *Guest) bool {
	if guest.Link == FriendLink {
		return !r.friends.LetIn && (r.rules.Ask || guest.laterEvening)
	}
	return r.rules.Ask && guest.Link == PlayLink
}

// NeedNotKnock lists those who knock, but would not have to if they came now.
func (r *Room) NeedNotKnock() (ids []string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, guest := range r.guests {
		if guest.Knocking && !guest.LinkReplaced && !r.mustKnock(guest) {
			ids = append(ids, guest.ID)
		}
	}
	return ids
}

// Admit lets in a guest who is knocking, or for the empty ID the one who has knocked longest. One who is in stays so.
func (r *Room) Admit(id string) (Guest, error) {
	defer r.edit()()
	if guest := r.byID[id]; guest != nil && !guest.Knocking {
		return *guest, nil
	}
	at := slices.IndexFunc(r.guests, func(g *Guest) bool { return g.Knocking && (id == "" || g.ID == id) })
	if at < 0 {
		return Guest{}, fmt.Errorf("%w, or are not knocking", model.ErrNoGuest)
	}
	admitted := *r.guests[at]
	admitted.Knocking = false
	if err := r.checkRoom(&admitted); err != nil {
		return Guest{}, fmt.Errorf("%w: remove someone first", err)
	}
	*r.guests[at] = admitted
	return admitted, nil
}

func (r *Room) enter(guest *Guest) {
	r.guests, r.byID[guest.ID] = append(r.guests, guest), guest
}

// Leave removes a guest for good, and frees their seats.
func (r *Room) Leave(id string) {
	defer r.edit()()
	if r.byID[id] != nil {
		r.left = fifo.Append(r.left, new(r.guest(id)), maxDeparted)
	}
	r.forfeit(id)
	r.exit(id)
	r.freeSeats(id)
}

// Remove takes a guest out at once. Their token is then refused, so that their page does not rejoin by itself.
// With ban, so is any later join of theirs, and they may have left or been banned already.
func (r *Room) Remove(id string, ban bool) error {
	defer r.edit()()
	guest := r.known(id)
	switch {
	case ban && r.banOf(id) != nil:
		return nil
	case guest == nil || !ban && r.byID[id] == nil:
		return model.ErrNoGuest
	case ban:
		if err := r.ban(guest); err != nil {
			return err
		}
	}
	guest.Removed = true
	if r.byID[id] != nil {
		r.startCooldown(guest)
		r.freeSeats(id)
		r.depart(guest)
	}
	return nil
}

func (r *Room) exit(id string) {
	r.guests = slices.DeleteFunc(r.guests, func(g *Guest) bool { return g.ID == id })
	delete(r.byID, id)
	r.dequeue(id)
}
