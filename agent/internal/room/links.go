package room

import (
	"sync"

	"github.com/passpad/passpad/agent/model"
)

// Link names one of the addresses that open the room.
type Link string

// The links.
const (
	PlayLink      Link = "play"
	WatchLink     Link = "watch"
	QueueLink     Link = "queue"
	InviteLink    Link = "invite"
	FriendLink    Link = "friend"
	ModeratorLink Link = "moderator"
	OverlayLink   Link = "overlay"
)

// ForWatchers reports whether a link is for the audience.
func (l Link) ForWatchers() bool { return l == WatchLink || l == QueueLink }

// forPlayers reports whether a link grants what the play link does.
func (l Link) forPlayers() bool { return l == PlayLink || l == FriendLink }

// personal reports whether the streamer made a link for one person.
func (l Link) personal() bool { return l == InviteLink || l == FriendLink }

// Codes holds the secret of each link, and what the play link grants. It is safe for concurrent use.
type Codes struct {
	mu    sync.Mutex
	allow model.Rights
	codes map[Link]Code
}

// NewCodes takes over a code for each link.
func NewCodes(codes map[Link]Code, allow model.Rights) *Codes {
	return &Codes{allow: allow, codes: codes}
}

// SetAllow changes what the play link grants to those who come from now on.
func (c *Codes) SetAllow(allow model.Rights) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.allow = allow
}

// Code returns a link's code.
func (c *Codes) Code(link Link) Code {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.codes[link]
}

// Match returns the link that a typed code belongs to, if any, and what that grants.
func (c *Codes) Match(typed string) (matched Link, _ model.Rights) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for link, code := range c.codes {
		if link != OverlayLink && code.Matches(typed) {
			matched = link
		}
	}
	if matched == PlayLink {
		return matched, c.allow
	}
	return matched, 0
}

// Allow returns what the play link grants.
func (c *Codes) Allow() model.Rights {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.allow
}

// Replace gives a link a new code. It reports false if there is no such link.
func (c *Codes) Replace(link Link) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	_, exists := c.codes[link]
	if exists {
		c.codes[link] = NewCode()
	}
	return exists
}
