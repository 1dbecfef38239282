package input

import (
	"sync"
	"time"

	"github.com/passpad/passpad/gamepad"
)

// XInput's suggested dead zones: a stick that drifts within them is not being played.
const stickDeadZone, triggerDeadZone = 8689, 30

// markActive tells the room when a pad is really being played, so that its player does not time out as idle.
func (r *Router) markActive(d *device, next gamepad.State) {
	tilt := max(int(next.LX), -int(next.LX), int(next.LY), -int(next.LY), int(next.RX), -int(next.RX), int(next.RY), -int(next.RY))
	if d.seat != nil && (next.Buttons != d.state.Buttons || max(next.LT, next.RT) > triggerDeadZone || tilt > stickDeadZone) {
		r.cfg.Room.MarkSeatActive(d.seat.number)
	}
}

// moment has a lock of its own, so that it can be read while a stuck driver holds the router's.
type moment struct {
	mu sync.Mutex
	at time.Time
}

func (m *moment) set(at time.Time) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.at = at
}

// LastPlayed is when a guest's input last reached the game, or zero if none has.
func (r *Router) LastPlayed() time.Time {
	r.lastPlayed.mu.Lock()
	defer r.lastPlayed.mu.Unlock()
	return r.lastPlayed.at
}

// notePadPlay counts only a clear change, so that a pad which drifts, or lies on a button, does not pass for a player.
func (r *Router) notePadPlay(d *device, now time.Time) {
	was, is := d.played, r.allowed(d)
	apart := func(a, b int) int { return max(a-b, b-a) }
	sticks := max(apart(int(was.LX), int(is.LX)), apart(int(was.LY), int(is.LY)), apart(int(was.RX), int(is.RX)), apart(int(was.RY), int(is.RY)))
	triggers := max(apart(int(was.LT), int(is.LT)), apart(int(was.RT), int(is.RT)))
	if d.seat != nil && !r.padsStopped && (was.Buttons != is.Buttons || sticks > stickDeadZone || triggers > triggerDeadZone) {
		if d.played = is; len(r.route.KeyMaps) > 0 {
			d.guest.usedDesktop = now
		}
		r.lastPlayed.set(now)
	}
}

func (r *Router) noteKeyPlay(d *device, now time.Time) {
	if r.keysAllowed(d) {
		d.guest.usedDesktop = now
		r.lastPlayed.set(now)
	}
}
