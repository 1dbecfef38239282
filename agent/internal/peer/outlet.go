package peer

import (
	"context"
	"sync"
	"time"

	"github.com/pion/rtcp"

	"github.com/passpad/passpad/agent/internal/send"
)

const reportInterval = time.Second

// outlet gives a sender its clock, its lock and its goroutine. A slow socket then holds up one guest, not a feed.
type outlet struct {
	wake      chan struct{}
	keyframes chan struct{}

	mu     sync.Mutex
	sender *send.Sender // nil until the answer
}

func newOutlet() *outlet {
	return &outlet{wake: make(chan struct{}, 1), keyframes: make(chan struct{}, 1)}
}

func (o *outlet) open(sender *send.Sender) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.sender = sender
}

func (o *outlet) with(act func(*send.Sender, time.Time)) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.sender == nil {
		return
	}
	act(o.sender, time.Now())
	if o.sender.TakeKeyframeRequest() {
		nudge(o.keyframes)
	}
	nudge(o.wake)
}

func nudge(c chan<- struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}

func (o *outlet) feedback(packet rtcp.Packet) {
	o.with(func(s *send.Sender, now time.Time) { s.Feedback(packet, now) })
}

func (o *outlet) run(ctx context.Context, p *Peer) {
	reports := time.NewTicker(reportInterval)
	defer reports.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-o.wake:
			for packet := o.next(); packet != nil; packet = o.next() {
				p.write(packet)
			}
		case <-reports.C:
			var due []rtcp.Packet
			o.with(func(s *send.Sender, now time.Time) { due = s.Reports(now) })
			if len(due) > 0 {
				_ = p.conn.WriteRTCP(due) // like any loss
			}
		}
	}
}

func (o *outlet) next() *send.Packet {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.sender.Next(time.Now())
}

func (p *Peer) write(packet *send.Packet) {
	to := p.picture
	if packet.IsSound {
		to = p.sound
	}
	_, _ = to.agreed.WriteStream().WriteRTP(&packet.Header, packet.Payload) // like any loss; ICE reports a dead link
}

// Picture queues a frame for the guest.
func (p *Peer) Picture(picture send.Picture) {
	p.outlet.with(func(s *send.Sender, now time.Time) { s.QueuePicture(picture, now) })
}

// Sound queues an Opus frame for the guest.
func (p *Peer) Sound(sound send.Sound) {
	p.outlet.with(func(s *send.Sender, now time.Time) { s.QueueSound(sound, now) })
}

// KeyframeNeeded yields when the guest cannot go on without one.
func (p *Peer) KeyframeNeeded() <-chan struct{} { return p.outlet.keyframes }

// Clock returns the picture's RTP timestamp for this moment.
func (p *Peer) Clock() (timestamp uint32) {
	p.outlet.with(func(s *send.Sender, now time.Time) { timestamp = s.Timestamp(now) })
	return timestamp
}
