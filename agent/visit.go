package agent

import (
	"context"
	"time"

	"golang.org/x/time/rate"

	"github.com/passpad/passpad/agent/internal/input"
	"github.com/passpad/passpad/agent/internal/peer"
	"github.com/passpad/passpad/agent/internal/room"
	"github.com/passpad/passpad/agent/internal/signal"
)

const (
	connectTimeout    = 20 * time.Second
	controlsPerSecond = 20
	controlBurst      = 40
	outageNotice      = "The streamer's picture is unavailable. It comes back by itself."
)

// visit is an admitted guest's stay. One goroutine takes all their signals in order.
type visit struct {
	host  *Host
	guest room.Guest
	conn  *signal.Conn
	input *input.Guest

	generation int
	peer       *peer.Peer

	stale    chan struct{} // the page's status is out of date
	controls chan []byte
	budget   *rate.Limiter
}

func (h *Host) newVisit(guest room.Guest, conn *signal.Conn) *visit {
	v := &visit{
		host: h, guest: guest, conn: conn,
		stale: make(chan struct{}, 1), controls: make(chan []byte, controlBurst), budget: rate.NewLimiter(controlsPerSecond, controlBurst),
	}
	v.input = h.input.Attach(guest.ID, input.Link{Send: func(packet []byte) { v.peer.SendInput(packet) }, Changed: v.statusChanged})
	h.visits.add(v)
	h.events.post(JoinEvent{Guest: guest.ID, Name: guest.Name})
	return v
}

// run returns why the stay is over.
func (v *visit) run(ctx context.Context) error {
	if err := v.conn.Send(ctx, signal.Welcome{Guest: v.guest.ID, Name: v.guest.Name, Rights: v.guest.Rights}); err != nil {
		return err
	}
	if err := v.offer(ctx); err != nil {
		return err
	}
	unconnected := time.NewTimer(connectTimeout)
	defer unconnected.Stop()
	for {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case err := <-v.conn.Failed():
			return err
		case err := <-v.peer.Failed():
			return err
		case <-unconnected.C:
			return signal.ErrUnreachable
		case message := <-v.conn.Incoming():
			if err := v.negotiate(ctx, message); err != nil {
				return err
			}
		case <-v.peer.Connected():
			unconnected.Stop()
			v.host.studio.Add(v.peer)
		case <-v.peer.KeyframeNeeded():
			v.host.studio.RequestKeyframe()
		case message := <-v.controls:
			v.peer.SendControl(v.reply(message))
		case <-v.stale:
			v.peer.SendControl(v.status())
		}
	}
}

func (v *visit) offer(ctx context.Context) (err error) {
	v.generation++
	v.peer, err = peer.New(peer.Config{
		Media: v.host.port.Media, Log: v.host.cfg.Log,
		OnInput:   func(message []byte) { v.input.Receive(message, time.Now()) },
		OnControl: v.queueControl, OnControlOpen: v.statusChanged,
	})
	if err != nil {
		return err
	}
	sdp, err := v.peer.Offer(ctx)
	if err != nil {
		return err
	}
	return v.conn.Send(ctx, signal.Offer{Generation: v.generation, SDP: sdp})
}

func (v *visit) negotiate(ctx context.Context, message signal.Message) error {
	switch {
	case message.Type != signal.Answer && message.Type != signal.Candidate:
		return signal.Malformed("its type is unknown or out of place")
	case message.Generation != v.generation:
		return nil
	case message.Type == signal.Answer:
		return v.peer.Answer(ctx, message.SDP)
	}
	return v.peer.AddCandidate(message.Candidate)
}

func (v *visit) queueControl(message []byte) {
	if v.budget.Allow() {
		select {
		case v.controls <- message:
		default:
		}
	}
}

func (v *visit) reply(data []byte) signal.Outgoing {
	message, err := signal.Parse(data)
	if err != nil || message.Type != signal.Ping {
		return signal.Malformed("it is not a known control message")
	}
	return signal.Pong{Sent: message.Sent, Clock: v.peer.Clock()}
}

func (v *visit) statusChanged() {
	select {
	case v.stale <- struct{}{}:
	default:
	}
}

func (v *visit) status() signal.Status {
	status := signal.Status{Rights: v.host.room.Rights(v.guest.ID), Pads: v.input.Pads()}
	if v.host.visits.outage.Load() {
		status.Notice = outageNotice
	}
	return status
}

// leave frees all that the guest held in the room.
func (v *visit) leave() {
	if dropped := v.input.Leave(); dropped > 0 {
		v.host.cfg.Log.Info("some of a guest's input was refused", "guest", v.guest.ID, "packets", dropped)
	}
	v.host.studio.Remove(v.peer)
	v.host.visits.remove(v)
	v.host.events.post(LeaveEvent{Guest: v.guest.ID})
}

func (v *visit) hangUp() {
	if v.peer != nil {
		v.peer.Close()
	}
}
