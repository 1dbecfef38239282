package session

import (
	"context"
	"time"

	"github.com/passpad/passpad/agent/internal/peer"
	"github.com/passpad/passpad/agent/internal/reach"
	"github.com/passpad/passpad/agent/internal/signal"
	"github.com/passpad/passpad/agent/model"
)

// perform carries out one action, and returns the event that answers it, if any.
func (s *Session) perform(ctx context.Context, a action) event {
	conn := s.peer.Load()
	switch a := a.(type) {
	case acceptSocket:
		s.accept(a)
	case sendSocket:
		s.current.Conn.Send(a.message)
	case closeSocket:
		s.sockets[a.socket].closed <- a.reason
		delete(s.sockets, a.socket)

	case openPeer:
		return s.openPeer(a)
	case setAnswer:
		return failureOf(conn.id, conn.Answer(ctx, a.sdp))
	case addCandidate:
		return failureOf(conn.id, conn.AddCandidate(a.candidate))
	case sendControl:
		conn.SendControl(a.message)
	case sendPong:
		conn.SendControl(signal.Pong{Sent: a.sent, Clock: conn.Clock()})
	case subscribe:
		conn.subscribe()
	case unsubscribe:
		conn.unsubscribe()
		s.wake() // the status has lost its subscription
	case setCeiling:
		conn.setCeiling(a.ceiling)
	case setDecoders:
		conn.setDecoders(a.decoders)
	case closePeer:
		s.closePeer()

	case resetInput:
		s.input.Reset(time.Now())
		s.wake() // the status has lost its pads
	case typeText:
		s.input.Type(a.order, a.text, time.Now())
	case checkPress:
		s.input.CheckPress(a.order, a.buttons, time.Now())
	case setAway:
		s.setAway(a.away)
	case setPadOnly:
		s.cfg.Room.SetPadOnly(s.id, a.padOnly)
	case notePicture:
		if guest := s.cfg.Room.Guest(s.id); guest.HasOwnRights() { // an audience always has some whom nothing reaches
			s.cfg.Network.NotePicture(guest.Name, s.current.Caller, a.missing)
		}
	case requestRoom:
		return s.requestRoom(a.message)
	case leaveRoom:
		conn.mute() // first, or a late packet could press a button after the release
		s.input.Detach(time.Now())
		s.unregister(a.timedOut)
		close(s.left)
	}
	return nil
}

func failureOf(id peerID, err error) event {
	if err == nil {
		return nil
	}
	return fromPeer{id, peer.Event{Kind: peer.Failed, Err: err}}
}

func (s *Session) accept(a acceptSocket) {
	if s.current = s.sockets[a.socket]; s.current.Join.Ticket != "" {
		s.ticketed.Store(s.current)
	}
	if a.name != "" { // a guest who has moved to another browser keeps their name
		_ = s.cfg.Room.Rename(s.id, a.name) // and so does one whom the streamer named
		s.wake()
	}
	guest := s.cfg.Room.Guest(s.id)
	s.current.Conn.Send(signal.Welcome{Guest: s.id, Name: guest.Name, Rights: guest.Usable(), Token: a.token, ClickPositions: true, Hello: a.hello})
}

func (s *Session) openPeer(a openPeer) event {
	// A watcher stays on the relay through a turn too: a lent seat makes them no less of a stranger.
	guest := reach.Guest{ID: s.id, Watcher: !s.cfg.Room.Guest(s.id).HasOwnRights(), TCPOnly: a.tcpOnly}
	route := s.cfg.Network.Route(guest, s.current.Caller, time.Now())
	conn, sdp, err := newPeerConn(s, a.id, route)
	if err != nil {
		return failureOf(a.id, err)
	}
	s.peer.Store(conn)
	if a.padOnly {
		conn.SetPaused(true)
	} else {
		s.cfg.Media.WarmUp()
	}
	offer := signal.Offer{Generation: a.generation, SDP: sdp, Servers: route.Servers, TCP: route.TCPOnly}
	return offerReady{a.id, offer, route.RelayOnly, route.RenewAt}
}

func (s *Session) closePeer() {
	if conn := s.peer.Swap(nil); conn != nil {
		conn.mute()
		s.closing.Go(conn.Close) // a dead relay can make that slow
		s.wake()                 // the status has lost its subscription
	}
}

func (s *Session) setAway(away bool) {
	switch {
	case !s.cfg.Room.SetAway(s.id, away):
	case away:
		s.cfg.Events.Post(model.AwayEvent{Guest: s.id})
	default:
		s.cfg.Events.Post(model.BackEvent{Guest: s.id})
	}
}
