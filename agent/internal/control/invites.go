package control

import (
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/passpad/passpad/agent/internal/fifo"
	"github.com/passpad/passpad/agent/internal/room"
	"github.com/passpad/passpad/agent/internal/store"
	"github.com/passpad/passpad/agent/model"
)

const (
	maxInviteKey = 128
	// maxKeyedInvites is how many of the latest keys are known again.
	maxKeyedInvites = 256
)

// Invites makes and cancels one-time links.
type Invites struct {
	Room    *room.Room
	BaseURL func() string
	Store   *store.Store

	mu sync.Mutex
	// keyed are those that were made with a key, oldest first. The room keeps only their codes' digests.
	keyed []keyedInvite
}

type keyedInvite struct {
	who    model.Invitee
	invite model.Invite
}

// Create returns a new invite, or the same one again for the same invitee and key.
func (i *Invites) Create(who model.Invitee) (model.Invite, error) {
	invite, err := i.create(who)
	return invite, i.Store.Commit(err)
}

func (i *Invites) create(who model.Invitee) (model.Invite, error) {
	if len(who.Key) > maxInviteKey {
		return model.Invite{}, fmt.Errorf("the key has %d bytes, and may have %d", len(who.Key), maxInviteKey)
	}
	i.mu.Lock()
	defer i.mu.Unlock()
	if at := slices.IndexFunc(i.keyed, func(made keyedInvite) bool { return made.who == who }); at >= 0 {
		return i.keyed[at].invite, nil
	}
	now := time.Now()
	code, err := i.Room.Invite(who.Name, who.OutsideID, who.Rights, now)
	if err != nil {
		return model.Invite{}, err
	}
	made, _ := i.Room.Invited(string(code), now) // nobody else knows the code yet
	invite := describeInvite(made)
	if invite.URL = i.BaseURL() + "#" + string(code); who.Key != "" {
		i.keyed = fifo.Append(i.keyed, keyedInvite{who, invite}, maxKeyedInvites)
	}
	return invite, nil
}

func describeInvite(i room.Invite) model.Invite {
	return model.Invite{ID: i.ID(), Name: i.Name, Expires: i.Expires.UTC().Truncate(time.Second)}
}

// List returns those that can still be used, oldest first.
func (i *Invites) List() []model.Invite {
	invites := []model.Invite{}
	for _, unused := range i.Room.Invites(time.Now()) {
		invites = append(invites, describeInvite(unused))
	}
	return invites
}

// Void cancels one, if it has not been used.
func (i *Invites) Void(id string) error {
	i.Room.VoidInvite(id)
	return i.Store.Commit(nil)
}

// VoidAll cancels all that have not been used.
func (i *Invites) VoidAll() error {
	i.Room.VoidInvites()
	return i.Store.Commit(nil)
}
