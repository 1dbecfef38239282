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
	host := newHostConn(from)
	withWriter(ctx, host.out, conn.Write, func(ctx context.Context) {
		err := h.runHost(ctx, conn, host)
		h.cfg.Log.Debug("a host's connection ended", "room", host.address, "cause", err)
		refusal, refused := errors.AsType[*hubwire.Refusal](err)
		if !refused {
			refusal = &hubwire.Refusal{Code: "bad-frame", Message: err.Error()}
		}
		host.close(refusal)
		discard(ctx, conn.Read)
	})
}

// runHost registers a host and reads its frames. It returns why the connection must end.
func (h *Hub) runHost(ctx context.Context, conn hubwire.Conn, host *hostConn) error {
	claim, err := h.challenge(ctx, conn, host)
	if err != nil {
		return err
	}
	replaced, err := h.rooms.claim(host, h.cfg.now())
	if err != nil {
		return err
	}
	defer h.rooms.release(host)
	h.renew(ctx, host, claim.Codes)
	host.open(hubwire.Welcome{URLs: h.relay.URLs(claim.Hub), Secret: h.relay.Secret(host.address)})
	if replaced != nil {
		replaced.close(hubwire.ErrReplaced)
	}
	return h.readHost(ctx, conn, host)
}

// challenge has the host prove which room is its own.
func (h *Hub) challenge(ctx context.Context, conn hubwire.Conn, host *hostConn) (claim hubwire.Claim, err error) {
	if !h.claims.Try(host.from, host.from.IsLoopback(), h.cfg.now()) {
		return claim, hubwire.ErrTooMany
	}
	ctx, cancel := context.WithTimeout(ctx, site.RequestTimeout)
	defer cancel()
	challenge := hubwire.Challenge{Version: hubwire.Version, Nonce: rand.Text()}
	host.out.Push(hubwire.Encode(challenge))
	if claim, err = hubwire.Expect[hubwire.Claim](ctx, conn); err != nil {
		return claim, err
	}
	if names := h.cfg.names(); len(names) > 0 && !slices.Contains(names, strings.TrimSuffix(claim.Hub, ".")) {
		return claim, &hubwire.Refusal{Code: "wrong-name", Message: "this hub has another name; use --hub " + h.URL()}
	}
	host.address, err = claim.Verify(challenge, h.hostKeys)
	return claim, err
}

func (h *Hub) readHost(ctx context.Context, conn hubwire.Conn, host *hostConn) error {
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
			host.deliver(frame)
		case hubwire.KindHeartbeat:
			host.out.TryPush(hubwire.Frame{Kind: hubwire.KindHeartbeat}.Bytes())
		case hubwire.KindRenewal:
			renewal, err := hubwire.Decode[hubwire.Renewal](frame)
			if err = errors.Join(err, renewal.Codes.Check(), renewals.Wait(ctx)); err != nil {
				return err
			}
			h.renew(ctx, host, renewal.Codes)
		default:
			return fmt.Errorf("a frame of kind %d is out of place", frame.Kind)
		}
	}
}

func (h *Hub) renew(ctx context.Context, host *hostConn, codes hubwire.Codes) {
	if room, before, ok := h.rooms.renew(host, codes, host.occupied(), h.cfg.now()); ok && h.mesh != nil {
		h.mesh.register(ctx, room, before)
	}
}
