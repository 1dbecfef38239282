package agent

import (
	"context"
	"errors"
	"net/http"
	"net/netip"
	"time"

	"github.com/passpad/passpad/agent/internal/hublink"
	"github.com/passpad/passpad/agent/internal/room"
	"github.com/passpad/passpad/agent/internal/signal"
	"github.com/passpad/passpad/agent/internal/site"
)

const joinTimeout = 10 * time.Second

// arrival is a page at the door, from its join until its socket is of no more use.
type arrival struct {
	conn  *signal.Conn
	join  signal.Message
	token string
	// crowded says that the way they came has no room for another watcher.
	crowded bool
	// over takes why the socket is given up.
	over chan error
}

func (h *Host) serveGuest(ctx context.Context, w http.ResponseWriter, r *http.Request) {
	if !h.visits.begin() {
		http.Error(w, signal.ErrHostClosed.Message, http.StatusServiceUnavailable)
		return
	}
	defer h.visits.end()
	proxy := h.ways.current.Load().PublicURL
	if socket, err := signal.Accept(w, r, append(site.Origins(r, proxy), h.cfg.AllowOrigins...)...); err == nil {
		// The request and its deep stack are let go, since thousands of watchers may stay for hours.
		from := site.From(r, proxy != "")
		h.visits.running.Go(func() { h.serveSocket(ctx, socket, from) })
	}
}

// serveSocket lends a page's socket to its guest's visit, and then tells the page why that ended.
func (h *Host) serveSocket(ctx context.Context, socket signal.Socket, from netip.Addr) {
	conn := signal.Open(ctx, socket)
	conn.Close(h.refusal(ctx, h.receive(ctx, conn, from, hublink.Crowded(socket))))
}

func (h *Host) receive(ctx context.Context, conn *signal.Conn, from netip.Addr, crowded bool) error {
	a := arrival{conn: conn, crowded: crowded, over: make(chan error, 1)}
	select {
	case a.join = <-conn.Incoming():
	case err := <-conn.Failed():
		return err
	case <-time.After(joinTimeout):
		return signal.Malformed("no join came in time")
	case <-ctx.Done():
		return ctx.Err()
	}
	if a.join.Type != signal.Join {
		return signal.Malformed("the first must be a join")
	}
	if a.join.Protocol != signal.Protocol {
		return signal.ErrOldPage
	}
	if a.join.Role == string(room.ModeratorLink) {
		if err := h.checkGuess(from, h.links.code(room.ModeratorLink).Matches(a.join.Code)); err != nil {
			return err
		}
		return h.moderate(ctx, conn, a.join.Code)
	}
	for {
		v, err := h.identify(ctx, &a, from)
		if err != nil {
			return err
		}
		select {
		case v.arrivals <- a:
			return <-a.over
		case <-v.ended: // their time ran out just now
			a.join.Token, a.join.Ticket = a.token, ""
		}
	}
}

// identify finds the visit that a page belongs to, or begins one.
func (h *Host) identify(ctx context.Context, a *arrival, from netip.Addr) (*visit, error) {
	join, now := a.join, time.Now()
	id, known := h.room.Recognise(join.Client, join.Token)
	link, rights := h.links.open(join.Code)
	if a.crowded && (link == room.WatchLink || link == room.QueueLink) && join.Ticket == "" && (!known || h.visits.find(id) == nil) {
		if err := h.checkGuess(from, true); err != nil { // a guesser must not learn that the code is right
			return nil, err
		}
		return nil, signal.ErrRoomFull
	}
	if known && !h.visits.find(id).heldByAnotherPage(ctx, join.Page) {
		a.token = join.Token
		return h.resume(id, from)
	}
	if join.Ticket != "" {
		if id, a.token, known = h.room.Redeem(join.Ticket, join.Client, now); !known {
			id, a.token, known = h.visits.redeemed(join)
		}
		if !known {
			return nil, signal.ErrUsedTicket
		}
		return h.resume(id, from)
	}

	invite, invited := h.room.Invited(join.Code, now)
	if err := h.checkGuess(from, invited || link == room.PlayLink || link == room.WatchLink || link == room.QueueLink); err != nil {
		return nil, err
	}
	guest, token := room.NewGuest(join.Client, join.Name, from, link, rights)
	if a.token = token; invited {
		guest = invite.Dress(guest)
	}
	return h.enter(guest.ID, from, func() (room.Guest, error) { return h.room.Join(guest) })
}

func (h *Host) checkGuess(from netip.Addr, right bool) error {
	switch {
	case !h.guesses.Try(from, right, time.Now()):
		return signal.ErrTooManyTries
	case !right:
		return signal.ErrWrongCode
	}
	return nil
}

func (h *Host) resume(id string, from netip.Addr) (*visit, error) {
	return h.enter(id, from, func() (room.Guest, error) { return h.room.Return(id) })
}

func (h *Host) enter(id string, from netip.Addr, into func() (room.Guest, error)) (*visit, error) {
	if !h.joins.Try(from, from.IsLoopback(), time.Now()) {
		return nil, signal.ErrTooManyJoins
	}
	return h.visits.open(h, id, into)
}

func turnedAway(cause error) *signal.Refusal {
	switch {
	case errors.Is(cause, room.ErrFull):
		return signal.ErrRoomFull
	case errors.Is(cause, room.ErrBanned):
		return signal.ErrBanned
	case errors.Is(cause, room.ErrRemoved):
		return signal.ErrRemoved
	}
	return signal.ErrWrongCode
}

// refusal sorts the end of a socket by who is at fault. It is nil if there is nobody left to tell.
func (h *Host) refusal(ctx context.Context, err error) *signal.Refusal {
	if refusal, ok := errors.AsType[*signal.Refusal](err); ok {
		return refusal
	}
	switch {
	case errors.Is(err, signal.ErrGone), errors.Is(err, errLeft):
		return nil
	case ctx.Err() != nil:
		return signal.ErrHostClosed
	}
	h.cfg.Log.Warn("a guest could not be connected", "cause", err)
	return signal.ErrHostFailed
}
