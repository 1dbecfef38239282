package input

import (
	"time"

	"github.com/passpad/passpad/gamepad"
)

// XInput's suggested dead zones: a stick that drifts within them is not being played.
const restingStick, restingTrigger = 8689, 30

// SetFocused says whether the shared game is in front. Keys and mouse go nowhere else, and nor do pads, unless
// the rules let them.
func (r *Router) SetFocused(focused bool, now time.Time) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.unfocused = !focused
	r.reconcile(now)
}

// Focused reports what SetFocused last said.
func (r *Router) Focused() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return !r.unfocused
}

func (r *Router) deskOpen() bool { return !r.frozen && !r.unfocused }

// allowed is as much of a session's pad as may reach the game.
func (r *Router) allowed(s *session) gamepad.State {
	if r.frozen || r.unfocused && !r.backgroundPads {
		return gamepad.State{}
	}
	return s.withheld.Filter(s.state)
}

// noteUse tells the room of a player who is not idle.
func (r *Router) noteUse(s *session, next gamepad.State) {
	tilt := max(int(next.LX), -int(next.LX), int(next.LY), -int(next.LY), int(next.RX), -int(next.RX), int(next.RY), -int(next.RY))
	if next.Buttons != s.state.Buttons || max(next.LT, next.RT) > restingTrigger || tilt > restingStick {
		r.cfg.Room.Stir(s.guest.id)
	}
}
