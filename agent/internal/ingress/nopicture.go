package ingress

import (
	"cmp"
	"fmt"
	"net/netip"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/passpad/passpad/agent/internal/fifo"
	"github.com/passpad/passpad/agent/internal/netscope"
	"github.com/passpad/passpad/agent/model"
)

const (
	maxPictureless = 4
	// picturelessLife is long, since the streamer may be in a full-screen game.
	picturelessLife = 10 * time.Minute
)

// pictureless lists the players whose page has loaded, and whom the video does not reach.
type pictureless struct {
	mu      sync.Mutex
	players []picturelessPlayer
	// expiry announces that the newest has been forgotten.
	expiry *time.Timer
}

// picturelessPlayer has no ID, since a page that is opened again may be given another.
type picturelessPlayer struct {
	name string
	from netip.Addr
}

// NotePicture is told when a player's page has long waited for the video, and when the video reaches one.
func (m *Manager) NotePicture(name string, caller Caller, missing bool) {
	if m.pictureless.note(picturelessPlayer{name, caller.OwnIP()}, missing, m.announce) {
		m.announce()
	}
}

func (p *pictureless) note(player picturelessPlayer, missing bool, onExpiry func()) (changed bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if !missing {
		// The way to their address works, and a player who gave no name comes back under another.
		before := len(p.players)
		p.players = slices.DeleteFunc(p.players, func(other picturelessPlayer) bool {
			return other == player || player.from.IsValid() && other.from == player.from
		})
		return len(p.players) != before
	}
	listed := slices.Contains(p.players, player)
	if !listed {
		p.players = fifo.Append(p.players, player, maxPictureless)
	}
	if p.expiry != nil {
		p.expiry.Stop()
	}
	p.expiry = time.AfterFunc(picturelessLife, func() {
		p.clear()
		onExpiry()
	})
	return !listed
}

func (p *pictureless) clear() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.players = nil; p.expiry != nil {
		p.expiry.Stop()
	}
}

func (p *pictureless) all() []picturelessPlayer {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Clone(p.players)
}

// findings give the cure for the newest.
func (p *pictureless) findings(s *state) []model.Finding {
	players := p.all()
	if len(players) == 0 {
		return nil
	}
	names := make([]string, len(players))
	for i, player := range players {
		names[i] = cmp.Or(player.name, "A friend")
	}
	found, from := s.discovery.Result(), players[len(players)-1].from
	ways := videoPaths{nearby: from.IsValid() && netscope.Private(from), relay: s.hasRelay(), forwarded: found.Forwarded(), stun: found.SeenBySTUN(), sought: s.Internet}
	return []model.Finding{{Step: "picture", Text: fmt.Sprintf("%s opened the link, but got no picture. %s", strings.Join(names, " and "), ways.cure())}}
}

// videoPaths are the ways that the video could have taken to a player.
type videoPaths struct {
	nearby, relay, forwarded, stun bool
	// sought says that the router and STUN have both been asked.
	sought bool
}

func (g videoPaths) cure() string {
	switch {
	case g.relay:
		return "Not even the relay got through. Check that it runs and that its secret is right, or ask them to try another network."
	case g.nearby:
		return "They are on your network, so allow passpad in this PC's firewall, for TCP and UDP."
	case g.forwarded:
		return "Your router forwards the game, so allow passpad in this PC's firewall. If it is allowed, ask them to try another network, with no VPN."
	case g.stun:
		return "Your router and theirs allow no direct connection. Switch on UPnP in your router, or ask them to try another network, such as home Wi-Fi in place of mobile data. A hub works behind any router."
	case g.sought:
		return "This PC cannot find its public address. Switch on UPnP in your router, and leave any VPN. A hub works behind any router."
	}
	return "The link carries only the page. Press Invite over the internet in the console, which finds a way for the game too."
}
