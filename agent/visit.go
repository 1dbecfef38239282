package agent

import (
	"cmp"
	"context"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"

	"github.com/passpad/passpad/agent/internal/feed"
	"github.com/passpad/passpad/agent/internal/input"
	"github.com/passpad/passpad/agent/internal/peer"
	"github.com/passpad/passpad/agent/internal/plan"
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
	// subscription is set once the peer is connected.
	subscription atomic.Pointer[feed.Subscription]
	ceiling      plan.Ceiling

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
	figures := time.NewTicker(logInterval)
	defer figures.Stop()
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
			v.connected()
		case <-v.peer.KeyframeNeeded():
			if sub := v.subscription.Load(); sub != nil {
				sub.RequestKeyframe()
			}
		case <-figures.C:
			v.logStream()
		case message := <-v.controls:
			v.obey(message)
		case <-v.stale:
			v.refresh()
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

// connected starts the stream. After a break in the connection, the sender asks for its own keyframe.
func (v *visit) connected() {
	if v.subscription.Load() == nil {
		sub := v.host.studio.Subscribe(v.peer, v.host.room.Rights(v.guest.ID) != 0, v.statusChanged)
		sub.SetCeiling(v.ceiling)
		v.subscription.Store(sub)
	}
}

func (v *visit) queueControl(message []byte) {
	if v.budget.Allow() {
		select {
		case v.controls <- message:
		default:
		}
	}
}

func (v *visit) obey(data []byte) {
	switch message, err := signal.Parse(data); {
	case err == nil && message.Type == signal.Ping:
		v.peer.SendControl(signal.Pong{Sent: message.Sent, Clock: v.peer.Clock()})
	case err == nil && message.Type == signal.Ceiling && message.Height >= 0 && message.Bitrate >= 0:
		v.ceiling = plan.Ceiling{Height: message.Height, Bitrate: message.Bitrate}
		if sub := v.subscription.Load(); sub != nil {
			sub.SetCeiling(v.ceiling)
		}
	default:
		v.peer.SendControl(signal.Malformed("it is not a known control message"))
	}
}

func (v *visit) statusChanged() {
	select {
	case v.stale <- struct{}{}:
	default:
	}
}

func (v *visit) refresh() {
	status := v.status()
	if sub := v.subscription.Load(); sub != nil {
		sub.SetPlayer(status.Rights != 0)
	}
	v.peer.SendControl(status)
}

func (v *visit) status() signal.Status {
	status := signal.Status{Rights: v.host.room.Rights(v.guest.ID), Pads: v.input.Pads(), Limit: cmp.Or(v.stream().Limit, string(plan.LimitNone))}
	if v.host.visits.outage.Load() {
		status.Notice = outageNotice
	}
	return status
}

// leave frees all that the guest held in the room.
func (v *visit) leave() {
	v.input.Leave(time.Now())
	if sub := v.subscription.Load(); sub != nil {
		sub.Close()
	}
	v.host.visits.remove(v)
	v.host.events.post(LeaveEvent{Guest: v.guest.ID})
}

func (v *visit) hangUp() {
	if v.peer != nil {
		v.peer.Close()
	}
}
