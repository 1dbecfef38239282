package hub

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/netip"
	"slices"
	"strings"

	"golang.org/x/time/rate"

	"github.com/passpad/passpad/agent/internal/hubwire"
	"github.com/passpad/passpad/agent/internal/site"
)

const (
	hostBytesPerSecond = 1 << 20
	renewalsPerSecond  = 10
)

func (h *Hub) serveHost(ctx context.Context, conn hubwire.Conn, from netip.Addr) {
	defer conn.Close()
	l := newLine(from)
	converse(ctx, l.out, conn.Write, func(ctx context.Context) {
		err := h.host(ctx, conn, l)
		h.cfg.Log.Debug("a host's line ended", "room", l.address, "cause", err)
		refusal, refused := errors.AsType[*hubwire.Refusal](err)
		if !refused {
			refusal = &hubwire.Refusal{Code: "bad-frame", Message: err.Error()}
		}
		l.dismiss(refusal)
		for err = nil; err == nil; {
			_, err = conn.Read(ctx)
		}
	})
}

// host returns why the line is to end.
func (h *Hub) host(ctx context.Context, conn hubwire.Conn, l *line) error {
	claim, err := h.challenge(ctx, conn, l)
	if err != nil {
		return err
	}
	replaced, err := h.rooms.claim(l, h.cfg.now())
	if err != nil {
		return err
	}
	defer h.rooms.release(l)
	h.renew(ctx, l, claim.Codes)
	l.open(hubwire.Welcome{URLs: h.relay.URLs(claim.Hub), Secret: h.relay.Secret(l.address)})
	if replaced != nil {
		replaced.dismiss(hubwire.ErrReplaced)
	}
	return h.listen(ctx, conn, l)
}

// challenge finds out whose line this is.
func (h *Hub) challenge(ctx context.Context, conn hubwire.Conn, l *line) (claim hubwire.Claim, err error) {
	if !h.claims.Try(l.from, l.from.IsLoopback(), h.cfg.now()) {
		return claim, hubwire.ErrTooMany
	}
	ctx, cancel := context.WithTimeout(ctx, site.RequestTimeout)
	defer cancel()
	challenge := hubwire.Challenge{Version: hubwire.Version, Nonce: rand.Text()}
	l.out.Insist(hubwire.Encode(challenge))
	if claim, err = hubwire.Expect[hubwire.Claim](ctx, conn); err != nil {
		return claim, err
	}
	if names := h.cfg.names(); len(names) > 0 && !slices.Contains(names, strings.TrimSuffix(claim.Hub, ".")) {
		return claim, &hubwire.Refusal{Code: "wrong-name", Message: "this hub has another name; use --hub " + h.URL()}
	}
	l.address, err = claim.Verify(challenge, h.hostKeys)
	return claim, err
}

func (h *Hub) listen(ctx context.Context, conn hubwire.Conn, l *line) error {
	bytes, renewals := rate.NewLimiter(hostBytesPerSecond, hostBytesPerSecond), rate.NewLimiter(renewalsPerSecond, renewalsPerSecond)
	for {
		frame, err := conn.Read(ctx)
		if err == nil {
			err = bytes.WaitN(ctx, len(frame.Body)+hubwire.Overhead)
		}
		if err != nil {
			return err
		}
		switch frame.Kind {
		case hubwire.KindData, hubwire.KindClose:
			l.deliver(frame)
		case hubwire.KindBeat:
			l.out.Offer(hubwire.Frame{Kind: hubwire.KindBeat}.Bytes())
		case hubwire.KindRenewal:
			renewal, err := hubwire.Decode[hubwire.Renewal](frame)
			if err = errors.Join(err, renewal.Codes.Check(), renewals.Wait(ctx)); err != nil {
				return err
			}
			h.renew(ctx, l, renewal.Codes)
		default:
			return fmt.Errorf("a frame of kind %d is out of place", frame.Kind)
		}
	}
}

func (h *Hub) renew(ctx context.Context, l *line, codes hubwire.Codes) {
	if room, before, ok := h.rooms.renew(l, codes, l.occupied(), h.cfg.now()); ok && h.mesh != nil {
		h.mesh.list(ctx, room, before)
	}
}
