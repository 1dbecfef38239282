package control

import (
	"slices"
	"time"

	"github.com/passpad/passpad/agent/internal/room"
	"github.com/passpad/passpad/agent/internal/signal"
	"github.com/passpad/passpad/agent/internal/store"
	"github.com/passpad/passpad/agent/model"
)

// Friends makes and revokes personal links.
type Friends struct {
	Room    *room.Room
	Guests  *Guests
	Store   *store.Store
	BaseURL func() string
}

// List returns them all.
func (f *Friends) List() model.Friends {
	friends, describe := f.Room.Friends(), f.describer()
	list := model.Friends{Friends: []model.Friend{}, LetIn: friends.LetIn}
	for _, friend := range friends.List {
		list.Friends = append(list.Friends, describe(friend))
	}
	return list
}

func (f *Friends) describer() func(room.Friend) model.Friend {
	base, view, here, banned := f.BaseURL(), f.Room.View(), map[string]bool{}, map[string]bool{}
	for _, guest := range slices.Concat(view.Guests, view.Knocking) {
		here[guest.Friend] = here[guest.Friend] || !guest.Away
	}
	for _, ban := range f.Room.Bans() {
		banned[ban.Friend] = true
	}
	return func(friend room.Friend) model.Friend {
		return model.Friend{
			ID: friend.ID, Name: friend.Name, URL: base + "#" + string(friend.Code), Resend: friend.SentAt != base,
			Here: here[friend.ID], Banned: banned[friend.ID],
		}
	}
}

// Add makes a friend.
func (f *Friends) Add(who model.NewFriend) (model.Friend, error) {
	friend, err := f.Room.AddFriend(who, f.BaseURL(), time.Now())
	if err != nil {
		return model.Friend{}, err
	}
	return f.describer()(friend), f.Store.Commit(nil)
}

// Change alters one.
func (f *Friends) Change(id string, change model.FriendChange) error {
	return f.Store.Commit(f.Room.ChangeFriend(id, change, f.BaseURL()))
}

// Revoke ends a friend's link, and sends away whoever holds it.
func (f *Friends) Revoke(id string) error {
	var removed []string
	err := f.Guests.Input.Rearrange(func() (err error) {
		removed, err = f.Room.RemoveFriend(id)
		return err
	}, time.Now())
	for _, guest := range removed {
		f.Guests.disconnect(guest, signal.ErrRemoved)
	}
	return f.Store.Commit(err)
}

// LetIn says whether friends come in without knocking, those who knock now included.
func (f *Friends) LetIn(letIn bool) error {
	f.Room.LetFriendsIn(letIn)
	admitUnasked(f.Room, f.Guests.Sessions)
	return f.Store.Commit(nil)
}
