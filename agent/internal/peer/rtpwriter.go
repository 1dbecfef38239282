package peer

import (
	"context"
	"sync"
	"time"

	"github.com/pion/interceptor"
	"github.com/pion/rtcp"
	"github.com/pion/webrtc/v4"

	"github.com/passpad/passpad/agent/internal/send"
	"github.com/passpad/passpad/internal/wake"
)

const reportInterval = time.Second

// rtpWriter runs a [send.Sender]: it supplies the clock, the lock and a goroutine that writes the packets. So a slow
// socket holds up one guest, not a whole feed.
type rtpWriter struct {
	wake      chan struct{}
	keyframes chan struct{}

	mu           sync.Mutex
	sender       *send.Sender // nil until the answer
	video, audio interceptor.RTPWriter
}

func newRTPWriter() *rtpWriter {
	return &rtpWriter{wake: make(chan struct{}, 1), keyframes: make(chan struct{}, 1)}
}

func (w *rtpWriter) open(sender *send.Sender) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.sender = sender
}

func (w *rtpWriter) with(act func(*send.Sender, time.Time)) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.sender == nil {
		return
	}
	now := time.Now()
	act(w.sender, now)
	if w.sender.TakeKeyframeRequest(now) {
		wake.Nudge(w.keyframes)
	}
	wake.Nudge(w.wake)
}

func (w *rtpWriter) feedback(packets []rtcp.Packet) {
	w.with(func(s *send.Sender, now time.Time) {
		for _, packet := range packets {
			s.Feedback(packet, now)
		}
	})
}

// ready is asked before every frame, so it wakes nobody unless frames are being held back.
func (w *rtpWriter) ready() bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	ready := w.sender != nil && w.sender.Ready(time.Now())
	if !ready {
		wake.Nudge(w.wake)
	}
	return ready
}

func (w *rtpWriter) link() (link send.Link) {
	w.with(func(s *send.Sender, now time.Time) { link = s.Link(now) })
	return link
}

func (w *rtpWriter) run(ctx context.Context, conn *webrtc.PeerConnection) {
	reports, paced := time.NewTicker(reportInterval), time.NewTimer(0)
	defer reports.Stop()
	defer paced.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-w.wake:
		case <-paced.C:
		case <-reports.C:
			var due []rtcp.Packet
			w.with(func(s *send.Sender, now time.Time) { due = s.Reports(now) })
			if len(due) > 0 {
				_ = conn.WriteRTCP(due) // a failure counts as a lost packet
			}
		}
		if next := w.flush(); !next.IsZero() {
			paced.Reset(time.Until(next))
		}
	}
}

// flush writes what the sender allows now, and returns when it will allow more.
func (w *rtpWriter) flush() time.Time {
	for {
		w.mu.Lock()
		packet, next := w.sender.Next(time.Now())
		writer := w.video
		if packet != nil && packet.IsAudio {
			writer = w.audio
		}
		w.mu.Unlock()
		if packet == nil {
			return next
		}
		_, _ = writer.Write(&packet.Header, packet.Payload, nil) // a failure counts as a lost packet, and ICE reports a dead link
	}
}
