package peer

import (
	"context"
	"errors"
	"math/rand/v2"
	"strings"
	"time"

	"github.com/pion/webrtc/v4"

	"github.com/passpad/passpad/agent/internal/reach"
	"github.com/passpad/passpad/agent/internal/send"
	"github.com/passpad/passpad/agent/internal/signal"
)

// Local candidates take no time, unless the host is overloaded. A relay is not waited for: its candidates follow the offer.
const gatherWait, relayWait = 10 * time.Second, 20 * time.Millisecond

// Offer returns the host's description.
func (p *Peer) Offer() (string, error) {
	offer, err := p.conn.CreateOffer(nil)
	if err != nil {
		return "", err
	}
	gathered := webrtc.GatheringCompletePromise(p.conn)
	if err := p.conn.SetLocalDescription(offer); err != nil {
		return "", err
	}
	wait := gatherWait
	if len(p.route.Relays) > 0 && !p.upload {
		wait = relayWait
	}
	select {
	case <-gathered:
	case <-time.After(wait):
	}
	p.offered.Store(true)
	return p.route.AddPublicCandidates(p.conn.LocalDescription().SDP), nil
}

func (p *Peer) noteCandidate(candidate *webrtc.ICECandidate) {
	if candidate != nil && p.offered.Load() {
		p.onEvent(Event{Kind: Candidate, Candidate: reach.HideRelatedAddress(candidate.ToJSON().Candidate)})
	}
}

// Answer applies the guest's description. Its error is a [*signal.Refusal].
func (p *Peer) Answer(ctx context.Context, sdp string) error {
	if err := p.countCandidates(candidatesIn(sdp)); err != nil {
		return err
	}
	err := p.conn.SetRemoteDescription(webrtc.SessionDescription{Type: webrtc.SDPTypeAnswer, SDP: sdp})
	switch {
	case p.video.bound == nil && (err == nil || errors.Is(err, webrtc.ErrUnsupportedCodec) || refusesVideo(sdp)):
		return signal.ErrNoCodec
	case err != nil:
		return signal.Malformed("its answer is not a usable session description")
	}
	p.writer.open(send.New(negotiated(p.video, p.audio, rand.Uint32()), time.Now()))
	ctx, p.stop = context.WithCancel(ctx)
	p.stopped = ctx.Done()
	p.workers.Go(func() { p.writer.run(ctx, p.conn) })
	p.workers.Go(func() { p.heartbeat.run(ctx, p.SendInput) })
	p.workers.Go(func() { p.reportKeyframeRequests(ctx) })
	return nil
}

// AddCandidate adds an address of the guest's, after the answer. Its error is a [*signal.Refusal].
func (p *Peer) AddCandidate(line string) error {
	if err := p.countCandidates(1); err != nil || p.stopped == nil { // or the answer was refused
		return err
	}
	// Browsers differ in the candidates that they write, and any one of the others may be enough.
	add := func() { _ = p.conn.AddICECandidate(webrtc.ICECandidateInit{Candidate: line}) }
	relayed := strings.Contains(line, " typ relay")
	if p.route.TCPOnly && !relayed {
		return nil // or the host's relay would let the guest's UDP in. Over TCP, the guest is found by their checks
	}
	if p.route.RelayOnly || !relayed {
		add()
		return nil
	}
	// Chromium all but stops its checks once any pair works, so a relay that answered first would keep out a direct path.
	stopped := p.stopped
	p.workers.Go(func() {
		select {
		case <-time.After(directHeadStart):
			add()
		case <-stopped:
		}
	})
	return nil
}

func (p *Peer) countCandidates(more int) error {
	if p.remoteCandidates += more; p.remoteCandidates > signal.MaxCandidates {
		return signal.ErrManyCandidates
	}
	return nil
}

func candidatesIn(sdp string) int { return strings.Count(sdp, "a=candidate:") }

// refusesVideo spots the answer of a browser that shares no codec with the offer.
func refusesVideo(sdp string) bool { return strings.Contains(sdp, "m=video 0 ") }
