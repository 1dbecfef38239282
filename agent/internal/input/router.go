// Package input carries guests' packets to the virtual devices, and a game's rumble back.
//
// A packet passes the rate limit, the guest's rights and its device's newest-wins receiver before it touches a
// device. A pad belongs to its seat: it is plugged at the seat's first input and stays until the host stops
// or the seat is removed. So does the seat's key map, by which its pad can press keys instead.
//
// A packet is handled on its caller's goroutine, and [Router.Run] does what falls due between packets. Both hold the
// router's lock, which is taken before the room's. Whatever changes seats or rights goes through [Router.Rearrange].
package input

import (
	"context"
	"image"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/passpad/passpad/agent/internal/room"
	"github.com/passpad/passpad/driver"
	"github.com/passpad/passpad/gamepad"
	"github.com/passpad/passpad/internal/inputwire"
	"github.com/passpad/passpad/internal/wake"
)

// Config connects a router to the room and the devices. The callbacks do not block, or call the router.
type Config struct {
	Room *room.Room
	// HeldSeats of the room's seats are plugged from the start.
	HeldSeats int
	Pads      driver.Pads     // may be nil
	Keyboard  driver.Keyboard // may be nil
	Mouse     driver.Mouse    // may be nil
	// SharedArea is the part of the desktop that guests see.
	SharedArea func() image.Rectangle

	OnPlug func(seat int, plugged bool)
	OnPad  func(seat int, state gamepad.State)
	Log    *slog.Logger
}

// Router is safe for concurrent use.
type Router struct {
	cfg        Config
	wake       chan struct{}
	lastPlayed moment
	blocked    atomic.Bool // a press has been dropped since the last tick
	timeouts   atomic.Int64

	mu            sync.Mutex
	seats         []*seat
	devices       map[inputwire.Session]*device
	guests        map[string]*Guest
	keyboardMouse keyboardMouse
	text          *textJob // nil while none is being typed
	nextTextAt    time.Time
	source        int // the keyboard's, at the last look
	interruptedAt time.Time
	route         PadRoute
	deadline      time.Time // when Run next wakes; zero for never
	packet        inputwire.Packet
	anyBlocked    bool // a guest is being told so
	// These are copied from the room at each [Router.Rearrange].
	padsStopped, keysStopped bool
}

// NewRouter returns a router with nothing plugged.
func NewRouter(cfg Config) *Router {
	r := &Router{cfg: cfg, wake: make(chan struct{}, 1), devices: map[inputwire.Session]*device{}, guests: map[string]*Guest{}}
	r.keyboardMouse = newKeyboardMouse(&r.cfg, r.reportBlocked)
	r.padsStopped, r.keysStopped = cfg.Room.Stopped()
	r.fitSeats(len(cfg.Room.Holders()))
	r.countPlayers()
	return r
}

// PlugHeldSeats is for games that look for pads only when they start. It also plugs those of players who are
// expected back after a restart, so that they keep their order.
func (r *Router) PlugHeldSeats() {
	r.mu.Lock()
	defer r.mu.Unlock()
	wanted := r.cfg.HeldSeats
	for i, seat := range r.cfg.Room.View().Seats {
		if seat.Reserved == "" && (wanted > 0 || r.cfg.Room.Holder(i+1) != "") {
			r.seats[i].plug()
			wanted--
		}
	}
}

// Run keeps the receivers' deadlines and repeats rumble until ctx ends. Then it unplugs every pad.
func (r *Router) Run(ctx context.Context) {
	defer r.unplug()
	var counting sync.WaitGroup
	counting.Go(func() { r.followPlayers(ctx) })
	defer counting.Wait()
	timer := time.NewTimer(0)
	defer timer.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-r.wake:
		case <-timer.C:
		}
		if deadline := r.tick(time.Now()); !deadline.IsZero() {
			timer.Reset(time.Until(deadline))
		}
	}
}

func (r *Router) tick(now time.Time) time.Time {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.followSource(now)
	r.deadline = wake.Sooner(r.tellBlocked(now), r.typeText(now))
	for _, d := range r.devices {
		r.deadline = wake.Sooner(r.deadline, wake.Sooner(r.flush(d, now), d.sendFeedback(now)))
	}
	return r.deadline
}

// flush writes what a device's receivers have ready, and returns when they will have more.
func (r *Router) flush(d *device, now time.Time) time.Time {
	var resumes time.Time
	if d.seat != nil && now.Before(d.seat.pausedUntil) {
		resumes = d.seat.pausedUntil
	}
	for more := true; more; {
		if d.seat != nil && resumes.IsZero() {
			d.seat.apply(r.allowed(d), now)
		}
		var state gamepad.State
		if state, more = d.pad.Next(now); more {
			r.markActive(d, state)
			d.state = state
			r.notePadPlay(d, now)
		}
	}
	if d.pad.TimedOut() && d.seat != nil {
		r.timeouts.Add(1)
	}
	r.flushKeys(d, now)
	r.flushMouse(d, now)
	return wake.Sooner(wake.Sooner(resumes, d.pad.Deadline()), wake.Sooner(d.keys.Deadline(), d.mouse.Deadline()))
}

// PadTimeouts counts the times that a seated pad was released because its packets stopped.
func (r *Router) PadTimeouts() int64 { return r.timeouts.Load() }

func (r *Router) nudge() { wake.Nudge(r.wake) }

func (r *Router) unplug() {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, seat := range r.seats {
		seat.remove()
	}
}

// allowed is the part of a pad's state that may reach the game.
func (r *Router) allowed(d *device) gamepad.State {
	if r.padsStopped {
		return gamepad.State{}
	}
	return d.withheld.Filter(d.state)
}

// keysAllowed reports whether a device's keys and mouse reach the desktop.
func (r *Router) keysAllowed(d *device) bool { return !r.keysStopped && !d.keysPaused }
