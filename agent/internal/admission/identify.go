package admission

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/passpad/passpad/agent/internal/ingress"
	"github.com/passpad/passpad/agent/internal/room"
	"github.com/passpad/passpad/agent/internal/session"
	"github.com/passpad/passpad/agent/internal/signal"
	"github.com/passpad/passpad/agent/model"
)

// findSession returns the session that a page belongs to, or starts one. It fills in the socket's token.
func (s *Server) findSession(ctx context.Context, socket *session.Socket) (*session.Session, error) {
	join, caller, now := socket.Join, socket.Caller, time.Now()
	s.cfg.Room.AgeFriends(now)
	id, known := s.cfg.Room.Recognise(join.Client, join.Token)
	link, rights := s.cfg.Codes.Match(join.Code)
	if caller.PlayersOnly && link.ForWatchers() && join.Ticket == "" && (!known || !s.cfg.Sessions.Has(id)) {
		return nil, cmp.Or(s.checkGuess(caller, true), error(signal.ErrRoomFull)) // a guesser must not learn that the code is right
	}
	if known && !s.cfg.Sessions.HeldByAnotherPage(ctx, id, join.Page) {
		socket.Token = join.Token
		return s.resume(ctx, id, caller)
	}
	if join.Ticket != "" {
		if id, socket.Token, known = s.cfg.Room.Redeem(join.Ticket, join.Client, now); !known {
			id, socket.Token, known = s.cfg.Sessions.Redeemed(join)
		}
		if !known {
			return nil, signal.ErrUsedTicket
		}
		return s.resume(ctx, id, caller)
	}

	invite, invited := s.cfg.Room.Invited(join.Code, now)
	friend, befriended := s.cfg.Room.FriendWith(join.Code)
	if err := s.checkGuess(caller, invited || befriended || link == room.PlayLink || link.ForWatchers()); err != nil {
		return nil, err
	}
	guest, token := room.NewGuest(join.Client, join.Name, caller.OwnIP(), link, rights)
	if socket.Token = token; invited {
		guest = invite.Apply(guest)
	}
	if befriended {
		if id, token, held := s.cfg.Room.TakeOver(friend.ID, join.Client); held {
			socket.Token = token
			return s.resume(ctx, id, caller)
		}
		guest = friend.Apply(guest, s.cfg.Codes.Allow(), now)
	}
	s.cfg.Room.AgeBans(now)
	return s.open(ctx, guest.ID, caller, func() (room.Guest, error) { return s.cfg.Room.Join(guest) })
}

func (s *Server) resume(ctx context.Context, id string, caller ingress.Caller) (*session.Session, error) {
	return s.open(ctx, id, caller, func() (room.Guest, error) { return s.cfg.Room.Return(id) })
}

func (s *Server) open(ctx context.Context, id string, caller ingress.Caller, enter func() (room.Guest, error)) (*session.Session, error) {
	if !s.joins.Try(caller.IP, caller.IsProxy || caller.IP.IsLoopback(), time.Now()) {
		return nil, signal.ErrTooManyJoins
	}
	opened, err := s.cfg.Sessions.Open(ctx, id, enter)
	switch {
	case errors.Is(err, room.ErrFull):
		s.warnOfDescriptors()
		return nil, signal.ErrRoomFull
	case errors.Is(err, room.ErrBanned):
		return nil, signal.ErrBanned
	case errors.Is(err, room.ErrRemoved):
		return nil, signal.ErrRemoved
	case errors.Is(err, model.ErrNoGuest): // their invite, friend's link or token has just been voided
		return nil, signal.ErrWrongCode
	}
	return opened, err
}

func (s *Server) warnOfDescriptors() {
	if limit := s.cfg.MaxWatchers; limit < room.MaxWatchers && !s.warned.Load() && len(s.cfg.Sessions.Guests()) >= limit && !s.warned.Swap(true) {
		s.cfg.Log.Warn("watchers are being turned away, since passpad may open few files: raise `ulimit -n` to 8192", "watchers", limit)
	}
}
