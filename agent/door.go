package agent

import (
	"context"
	"crypto/rand"
	"errors"
	"net/http"
	"net/netip"
	"strings"
	"time"

	"github.com/passpad/passpad/agent/internal/room"
	"github.com/passpad/passpad/agent/internal/signal"
)

const joinTimeout = 10 * time.Second

// serveGuest is one page's whole stay, from its WebSocket's opening to the reason for its end.
func (h *Host) serveGuest(w http.ResponseWriter, r *http.Request) {
	if !h.visits.begin() {
		http.Error(w, signal.ErrHostClosed.Message, http.StatusServiceUnavailable)
		return
	}
	defer h.visits.end()
	conn, err := signal.Accept(w, r)
	if err != nil {
		return
	}
	ctx := r.Context()
	from, _ := netip.ParseAddrPort(r.RemoteAddr) // a TCP listener's are all valid
	guest, err := h.admit(ctx, conn, from.Addr())
	if err != nil {
		conn.Close(ctx, h.refusal(ctx, err))
		return
	}
	v := h.newVisit(guest, conn)
	reason := h.refusal(ctx, v.run(ctx))
	v.leave()
	conn.Close(ctx, reason) // before the media stops, so that the page learns why
	v.hangUp()
}

func (h *Host) admit(ctx context.Context, conn *signal.Conn, from netip.Addr) (room.Guest, error) {
	var join signal.Message
	select {
	case join = <-conn.Incoming():
	case err := <-conn.Failed():
		return room.Guest{}, err
	case <-time.After(joinTimeout):
		return room.Guest{}, signal.Malformed("no join came in time")
	case <-ctx.Done():
		return room.Guest{}, ctx.Err()
	}
	if join.Type != signal.Join {
		return room.Guest{}, signal.Malformed("the first must be a join")
	}
	if join.Protocol != signal.Protocol {
		return room.Guest{}, signal.ErrOldPage
	}
	rights, known := h.links.rights(join.Code)
	if !h.guesses.Try(from, known, time.Now()) {
		return room.Guest{}, signal.ErrTooManyTries
	}
	if !known {
		return room.Guest{}, signal.ErrWrongCode
	}
	guest, ok := h.room.Join(strings.ToLower(rand.Text()[:10]), join.Name, rights)
	if !ok {
		return room.Guest{}, signal.ErrRoomFull
	}
	return guest, nil
}

// refusal sorts the end of a stay by who is at fault. It is nil if there is nobody left to tell.
func (h *Host) refusal(ctx context.Context, err error) *signal.Refusal {
	if refusal, ok := errors.AsType[*signal.Refusal](err); ok {
		return refusal
	}
	switch {
	case errors.Is(err, signal.ErrGone):
		return nil
	case ctx.Err() != nil:
		return signal.ErrHostClosed
	}
	h.cfg.Log.Warn("a guest could not be connected", "cause", err)
	return signal.ErrHostFailed
}
