package agent

import (
	"fmt"
	"sync"

	"github.com/passpad/passpad/agent/internal/reach"
	"github.com/passpad/passpad/agent/internal/room"
)

// Links are the room's ways in. Each holds a secret of its own.
type Links struct {
	Play  string `json:"play"`
	Watch string `json:"watch"`
	// Scope says from where those two can be opened, as far as their address shows.
	Scope Scope `json:"scope,omitempty"`
	// LocalPlay and LocalWatch go straight to the host, if those do not: many routers cannot be reached from inside
	// by their public address. They are for this network only.
	LocalPlay  string `json:"local_play,omitempty"`
	LocalWatch string `json:"local_watch,omitempty"`
}

// Scope is a link's label.
type Scope string

// The scopes of a link.
const (
	ScopeLocal    Scope = "this network only"
	ScopeInternet Scope = "internet"
)

// links holds the codes, and what each grants. It is safe for concurrent use.
type links struct {
	allow Rights

	mu    sync.Mutex
	codes map[room.Link]room.Code
}

func (l *links) code(link room.Link) room.Code {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.codes[link]
}

// open returns the link that a typed code belongs to, if any, and what that grants.
func (l *links) open(typed string) (opened room.Link, _ Rights) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for link, code := range l.codes {
		if code.Matches(typed) {
			opened = link
		}
	}
	if opened == room.PlayLink {
		return opened, l.allow
	}
	return opened, 0
}

func (l *links) replace(link room.Link) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	_, exists := l.codes[link]
	if exists {
		l.codes[link] = room.NewCode()
	}
	return exists
}

// Links returns the links as they are now.
func (h *Host) Links() Links {
	w := h.ways.current.Load()
	play, watch := "#"+string(h.links.code(room.PlayLink)), "#"+string(h.links.code(room.WatchLink))
	base, local := w.base(), "http://"+h.port.Address.String()+"/"
	links := Links{Play: base + play, Watch: base + watch, Scope: ScopeLocal}
	if reach.OnInternet(base) {
		links.Scope = ScopeInternet
	}
	if !w.HideIP && base != local && !reach.OnInternet(local) {
		links.LocalPlay, links.LocalWatch = local+play, local+watch
	}
	return links
}

// ReplaceLink gives "play" or "watch" a new secret. Nobody in the room is dropped, and nobody else gets in by the old one.
func (h *Host) ReplaceLink(name string) error {
	if !h.links.replace(room.Link(name)) {
		return fmt.Errorf("there is no link %q: choose play or watch", name)
	}
	h.room.Forget(room.Link(name))
	h.linksChanged()
	return nil
}

func (h *Host) linksChanged() {
	h.tellHubCodes(h.ways.current.Load().hub)
	h.announce()
}
