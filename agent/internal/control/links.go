package control

import (
	"fmt"

	"github.com/passpad/passpad/agent/internal/ingress"
	"github.com/passpad/passpad/agent/internal/publish"
	"github.com/passpad/passpad/agent/internal/room"
	"github.com/passpad/passpad/agent/internal/store"
	"github.com/passpad/passpad/agent/model"
)

// Links replaces the links' secrets.
type Links struct {
	Room    *room.Room
	Codes   *room.Codes
	Ingress *ingress.Manager
	SFU     *publish.SFU
	Store   *store.Store
}

// Replace gives a link a new code, by its name.
func (l *Links) Replace(name string) error { return l.Store.Commit(l.replace(room.Link(name))) }

func (l *Links) replace(link room.Link) error {
	if !l.Codes.Replace(link) {
		return fmt.Errorf("%w as %q: choose play, watch, queue, moderator or overlay", model.ErrNoLink, link)
	}
	l.Room.ForgetLink(link)
	if link == room.WatchLink {
		l.SFU.Move() // which ends the old link's access there
	}
	l.Ingress.CodesChanged()
	return nil
}
