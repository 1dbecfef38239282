package input

import (
	"slices"
	"time"

	"golang.org/x/time/rate"

	"github.com/passpad/passpad/agent/internal/room"
	"github.com/passpad/passpad/agent/internal/signal"
	"github.com/passpad/passpad/gamepad"
)

const (
	maxSessions = 16
	// Four pads polled every 4 ms and a keyboard stay well under this.
	packetsPerSecond = 2000
	packetBurst      = 500
)

// Link is the way back to a guest. Its functions do not block, or call the router.
type Link struct {
	// Send takes a packet for the input channel, valid only during the call.
	Send func(packet []byte)
	// Changed says that [Guest.Pads] has changed.
	Changed func()
}

// Guest is one guest's side of the router.
type Guest struct {
	router *Router
	id     string
	link   Link

	// Under the router's lock.
	sessions []*session
	budget   *rate.Limiter
	dropped  int
}

// Attach starts taking a guest's packets.
func (r *Router) Attach(id string, link Link) *Guest {
	return &Guest{router: r, id: id, link: link, budget: rate.NewLimiter(packetsPerSecond, packetBurst)}
}

// Receive handles one message of the guest's input channel.
func (g *Guest) Receive(message []byte, now time.Time) {
	r := g.router
	r.mu.Lock()
	defer r.mu.Unlock()
	s := g.admit(message, now)
	if s == nil {
		g.dropped++
		return
	}
	if r.packet.Type == gamepad.TypeKeys {
		s.keys.Receive(&r.packet, now)
	} else if g.seat(s) {
		s.pad.Receive(&r.packet, now)
	}
	if alarm := sooner(r.alarm, r.play(s, now)); !alarm.Equal(r.alarm) {
		r.alarm = alarm
		r.nudge()
	}
}

// admit decodes a message into the router's packet, and returns its session if the guest may send it.
func (g *Guest) admit(message []byte, now time.Time) *session {
	r := g.router
	if !g.budget.AllowN(now, 1) || r.packet.UnmarshalBinary(message) != nil {
		return nil
	}
	rights := r.cfg.Room.Rights(g.id)
	allowed := r.packet.Type == gamepad.TypePad && rights.Has(room.Pad) || r.packet.Type == gamepad.TypeKeys && rights.Has(room.Keyboard)
	s := r.sessions[r.packet.Session]
	switch {
	case !allowed, s != nil && s.guest != g, s == nil && len(g.sessions) >= maxSessions:
		return nil
	case s == nil:
		s = &session{id: r.packet.Session, guest: g}
		r.sessions[s.id] = s
		g.sessions = append(g.sessions, s)
	}
	return s
}

// seat reports whether a pad has a seat, after trying for one.
func (g *Guest) seat(s *session) bool {
	if s.seat != nil {
		return true
	}
	if !s.isPad {
		s.isPad = true
		g.link.Changed()
	}
	number := g.router.cfg.Room.TakeSeat(g.id)
	if number == 0 {
		return false
	}
	s.seat = g.router.seats[number-1]
	s.seat.plug()
	g.link.Changed()
	g.router.nudge()
	return true
}

// Pads says where each of the guest's pads sits.
func (g *Guest) Pads() []signal.Pad {
	g.router.mu.Lock()
	defer g.router.mu.Unlock()
	pads := []signal.Pad{}
	for _, s := range g.sessions {
		pad := signal.Pad{Session: uint32(s.id)}
		if s.seat != nil {
			pad.Seat, pad.Player = s.seat.number, s.seat.feedback().Player
		}
		if s.isPad {
			pads = append(pads, pad)
		}
	}
	return pads
}

// Leave takes the guest out of the room, with their pads neutral and their keys up before anyone else can be
// seated. It returns how many of their packets were refused.
func (g *Guest) Leave() (dropped int) {
	r := g.router
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, s := range g.sessions {
		if s.seat != nil {
			s.seat.apply(gamepad.State{})
		}
		for _, key := range slices.Clone(s.held) {
			r.keys.set(&s.held, key, false)
		}
		delete(r.sessions, s.id)
	}
	g.sessions = nil
	r.cfg.Room.Leave(g.id)
	return g.dropped
}
