package hub

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/netip"
	"time"

	"golang.org/x/time/rate"

	"github.com/passpad/passpad/agent/internal/hubwire"
	"github.com/passpad/passpad/agent/internal/room"
	"github.com/passpad/passpad/agent/internal/signal"
	"github.com/passpad/passpad/agent/internal/site"
)

const (
	messagesPerSecond, messageBurst = 20, 100
	bytesPerSecond, byteBurst       = 16 << 10, 96 << 10
	maxGuestUnsent                  = 128 << 10
	// guestIdleTimeout is longer than the host's own timeout, so it ends a socket only if the host is lost.
	guestIdleTimeout = 45 * time.Second
)

var (
	errHostGone = &signal.Refusal{Code: "host-gone", Message: "The streamer's computer is not connected. This page will join when it is back."}
	errHostBusy = &signal.Refusal{Code: "host-gone", Message: "Too much is waiting for the streamer's computer. This page will try again."}
)

// guest is a page's socket.
type guest struct {
	id              uint64
	socket          signal.Socket
	out             *hubwire.SendQueue
	messages, bytes *rate.Limiter
	idle            *time.Timer
}

func (g *guest) send(frame hubwire.Frame) {
	if frame.Kind == hubwire.KindClose {
		g.out.Finish(frame.Body)
	} else if !g.out.TryPush(frame.Body) {
		g.out.Finish(nil) // a page that has missed a message must reconnect
	}
}

func (g *guest) read(ctx context.Context) ([]byte, error) {
	message, err := g.socket.Read(ctx)
	g.idle.Reset(guestIdleTimeout)
	switch now := time.Now(); {
	case err != nil:
		return nil, err
	case len(message) > signal.MaxMessageBytes:
		return nil, signal.ErrTooLarge
	case !g.messages.AllowN(now, 1) || !g.bytes.AllowN(now, len(message)):
		return nil, signal.Malformed(fmt.Sprintf("more than %d, or %d KB, came in a second", messagesPerSecond, bytesPerSecond>>10))
	}
	return message, nil
}

func (h *Hub) serveGuest(ctx context.Context, socket signal.Socket, from netip.Addr, address hubwire.Address) {
	defer socket.Close()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	g := &guest{
		id: rand.Uint64(), socket: socket, idle: time.AfterFunc(site.RequestTimeout, cancel),
		out:      hubwire.NewSendQueue(maxGuestUnsent, h.cfg.guestWriteTimeout),
		messages: rate.NewLimiter(messagesPerSecond, messageBurst), bytes: rate.NewLimiter(bytesPerSecond, byteBurst),
	}
	defer g.idle.Stop()
	withWriter(ctx, g.out, socket.Write, func(ctx context.Context) {
		err := h.forward(ctx, g, from, address)
		if refusal, ok := errors.AsType[*signal.Refusal](err); ok {
			g.send(closeFrame(g.id, refusal))
			discard(ctx, socket.Read)
		}
	})
}

// forward passes a page's messages to its host. The host does not learn of a socket until its first message.
func (h *Hub) forward(ctx context.Context, g *guest, from netip.Addr, address hubwire.Address) error {
	message, err := g.read(ctx)
	if err != nil {
		return err
	}
	if !h.joins.Try(from, from.IsLoopback(), h.cfg.now()) {
		return signal.ErrTooManyJoins
	}
	if address == "" {
		if address, err = h.findRoom(ctx, message, from); err != nil {
			return err
		}
		g.send(hubwire.Frame{Kind: hubwire.KindData, Body: signal.Marshal(signal.Room{Address: string(address)})})
	}
	host := h.connect(ctx, g, from, address)
	if host == nil {
		return errHostGone
	}
	defer host.send(hubwire.Frame{Kind: hubwire.KindClose, Guest: g.id})
	for err == nil {
		host.send(hubwire.Frame{Kind: hubwire.KindData, Guest: g.id, Body: message})
		message, err = g.read(ctx)
	}
	return err
}

func (h *Hub) connect(ctx context.Context, g *guest, from netip.Addr, address hubwire.Address) endpoint {
	if host := h.rooms.enter(address); host != nil {
		host.attach(g.id, from, g)
		return host
	}
	if h.mesh != nil {
		return h.mesh.connect(ctx, g, from, address)
	}
	return nil
}

// findRoom looks up the code in a join that came to the hub's own page.
func (h *Hub) findRoom(ctx context.Context, first []byte, from netip.Addr) (hubwire.Address, error) {
	join, err := signal.Parse(first)
	if err != nil {
		return "", err
	}
	if join.Type != signal.Join {
		return "", signal.Malformed("the first must be a join")
	}
	code := room.Code(join.Code).Digest()
	address := h.rooms.find(code)
	if address == "" && h.mesh != nil {
		address, err = h.mesh.cluster.Find(ctx, code)
	}
	switch {
	case !h.guesses.Try(from, address != "", h.cfg.now()):
		return "", signal.ErrTooManyTries
	case address != "":
		return address, nil
	case err != nil, join.Token != "": // a returning guest may reach a restarted hub before their host does
		return "", errHostGone
	}
	return "", signal.ErrWrongCode
}
