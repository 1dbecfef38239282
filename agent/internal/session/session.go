package session

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/passpad/passpad/agent/internal/ingress"
	"github.com/passpad/passpad/agent/internal/input"
	"github.com/passpad/passpad/agent/internal/media"
	"github.com/passpad/passpad/agent/internal/plan"
	"github.com/passpad/passpad/agent/internal/signal"
	"github.com/passpad/passpad/internal/wake"
)

// ErrEnded says that a session ended before it could take a socket.
var ErrEnded = errors.New("the session has ended")

// Session runs one guest's machine on one goroutine. It owns their socket, peer connection and subscription.
// Its exported methods are safe for concurrent use.
type Session struct {
	cfg   *Config
	id    string
	input *input.Guest
	// unregister takes the guest out of the manager and the room.
	unregister func(timedOut bool)

	// inbox takes new sockets and their events. It is unbuffered, so a page that floods only holds itself up.
	inbox chan inbound
	// woken is nudged when the facts change, and when the peer connection has events.
	woken chan struct{}
	// statusStale says that it was the facts.
	statusStale atomic.Bool
	cancel      context.CancelCauseFunc
	// left is closed once the guest is out of the room.
	left chan struct{}

	// These are for other goroutines to read.
	summary atomic.Pointer[summary]
	peer    atomic.Pointer[peerConn] // nil while there is none
	// ticketed is the last socket that came with a one-time ticket.
	ticketed   atomic.Pointer[Socket]
	lastSocket atomic.Int64

	// The rest belong to the session's goroutine.
	machine *machine
	sockets map[socketID]*Socket
	// current is the socket that was accepted last. Its caller decides the route, even once it has closed.
	current *Socket
	// onHostMachine says where the latest socket came from.
	onHostMachine bool
	// status is built again only when it is stale, so that a page's messages cost the room and the router nothing.
	status  signal.Status
	closing sync.WaitGroup
}

// summary is the part of a machine's state that the manager needs.
type summary struct {
	pageLoaded       bool
	page             string
	away, socketLost bool
	// droppedAt is when they lost their socket, or if they have one, when they last went away.
	droppedAt time.Time
}

// Socket is a page's WebSocket, whose join has been checked.
type Socket struct {
	Conn   *signal.Conn
	Join   signal.Message
	Token  string
	Caller ingress.Caller

	// closed takes why the session gave the socket up.
	closed chan error
}

// inbound is one socket's event. It brings the socket itself with [joined].
type inbound struct {
	event  event
	socket *Socket
}

// Serve hands a socket to the session, passes its messages on, and returns why it was given up.
func (s *Session) Serve(socket Socket) error {
	id := socketID(s.lastSocket.Add(1))
	socket.closed = make(chan error, 1)
	select {
	case s.inbox <- inbound{joined{id, socket.Join, socket.Token}, &socket}:
	case <-s.left:
		return ErrEnded
	}
	for {
		next := fromSocket{socket: id}
		select {
		case next.message = <-socket.Conn.Incoming():
		case next.err = <-socket.Conn.Failed():
		case reason := <-socket.closed:
			return reason
		}
		select {
		case s.inbox <- inbound{event: next}:
		case reason := <-socket.closed:
			return reason
		}
	}
}

// wake has the session read the guest's status and route again.
func (s *Session) wake() {
	s.statusStale.Store(true)
	wake.Nudge(s.woken)
}

// run returns when the session has ended, and its peer connections are closed.
func (s *Session) run(ctx context.Context) {
	defer s.closing.Wait()
	defer s.cancel(nil)
	timer := time.NewTimer(StallStep)
	defer timer.Stop()
	for s.machine.presence != ended {
		if timer.Stop(); !s.machine.deadline().IsZero() {
			timer.Reset(time.Until(s.machine.deadline()))
		}
		select {
		case <-ctx.Done():
			s.step(ctx, cancelled{context.Cause(ctx)})
		case next := <-s.inbox:
			if join, ok := next.event.(joined); ok {
				s.sockets[join.socket], s.onHostMachine = next.socket, next.socket.Caller.OnThisMachine()
				s.statusStale.Store(true)
			}
			s.step(ctx, next.event)
		case <-s.woken:
			s.step(ctx, s.peer.Load().takeEvents()...)
		case <-timer.C:
			s.step(ctx)
		}
	}
}

// step lends its work a goroutine, so that thousands of waiting sessions do not each keep the deep stack that it needs.
func (s *Session) step(ctx context.Context, events ...event) {
	var work sync.WaitGroup
	work.Go(func() { s.handle(ctx, events) })
	work.Wait()
}

// handle gives the machine some events, and then those that its actions bring about.
func (s *Session) handle(ctx context.Context, events []event) {
	if len(events) == 0 {
		events = []event{woke{}}
	}
	for m := s.machine; len(events) > 0 && m.presence != ended; {
		actions := m.handle(events[0], s.facts(), time.Now())
		s.summary.Store(&summary{m.page.loaded, m.page.id, m.presence == away, !m.socketLostAt.IsZero(), cmp.Or(m.socketLostAt, m.awayAt)})
		s.cfg.Room.SetConnecting(s.id, m.socket != 0 && m.peer.state != open)
		events = events[1:]
		for _, a := range actions {
			if result := s.perform(ctx, a); result != nil {
				events = append(events, result)
			}
		}
	}
}

func (s *Session) facts() facts {
	if s.statusStale.Swap(false) {
		s.status = s.readStatus()
	}
	return facts{s.status, s.cfg.Room.Holds(s.id), s.cfg.Network.HidesIP()}
}

func (s *Session) readStatus() signal.Status {
	sub, report := s.peer.Load().subscription(), media.Report{Limit: plan.LimitNone}
	if sub != nil {
		report = sub.Report()
	}
	status := s.cfg.Status(s.id, report.Outage, time.Now())
	status.Pads, status.Limit = s.input.Pads(), string(report.Limit)
	status.BesidePads = s.onHostMachine && s.cfg.Input.HasSystemPads()
	status.Typed, status.RealPress = s.input.Typed(), s.input.RealPress()
	status.Codec, status.Encoder = string(report.Codec), report.Encoder
	if status.Notice == "" && s.input.Blocked() {
		status.Notice = "Something on the streamer's PC is in the game's way, so your keys and clicks are not reaching it."
	}
	if sub != nil {
		sub.SetPlayer(status.Rights != 0)
	}
	return status
}
