// Package peer is one generation of one guest's WebRTC connection: the host's offer, two media streams and three
// data channels. ICE, DTLS, SRTP and SCTP are pion's; what is sent, and when, is package send's.
package peer

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"sync/atomic"

	"github.com/pion/interceptor"
	"github.com/pion/interceptor/pkg/cc"
	"github.com/pion/rtcp"
	"github.com/pion/webrtc/v4"

	"github.com/passpad/passpad/agent/internal/reach"
	"github.com/passpad/passpad/agent/internal/signal"
	"github.com/passpad/passpad/agent/internal/udp"
	"github.com/passpad/passpad/internal/codec"
)

// Config connects a peer to the rest of the host. The callbacks run on any goroutine, perhaps under a lock of the
// peer's. They must not block, or call the peer.
type Config struct {
	Route reach.Route
	Log   *slog.Logger
	// Codecs are the video codecs to offer a guest.
	Codecs []codec.Codec
	// Upload is for an SFU: H.264, no data channels, and one stream ID, as WHIP demands.
	Upload bool
	// OnInput gets each message of the input channel, and OnEvent all else that happens.
	OnInput func(message []byte)
	OnEvent func(Event)
}

// Peer is one connection. Offer, Answer, AddCandidate and Close belong to one goroutine.
type Peer struct {
	conn             *webrtc.PeerConnection
	video, audio     *track
	control, input   *webrtc.DataChannel
	remoteCandidates int
	route            reach.Route
	upload           bool

	onEvent   func(Event)
	heartbeat *heartbeat
	// offered says that the offer has been read, so that later candidates are not in it.
	offered, failed atomic.Bool

	writer  *rtpWriter
	stop    context.CancelFunc
	stopped <-chan struct{}
	workers sync.WaitGroup
}

// New prepares a connection.
func New(cfg Config) (*Peer, error) {
	p := &Peer{
		route:     cfg.Route,
		upload:    cfg.Upload,
		video:     &track{kind: webrtc.RTPCodecTypeVideo},
		audio:     &track{kind: webrtc.RTPCodecTypeAudio},
		onEvent:   cfg.OnEvent,
		heartbeat: newHeartbeat(cfg.OnEvent),
		writer:    newRTPWriter(),
		stop:      func() {},
	}
	p.video.upload, p.audio.upload = cfg.Upload, cfg.Upload
	engine, err := newMediaEngine(cfg.Codecs, cfg.Upload)
	if err != nil {
		return nil, err
	}
	network, err := udp.NewNet()
	if err != nil {
		return nil, err
	}
	settings := newSettings(cfg)
	settings.SetNet(network)
	settings.BufferFactory = newRTCPReader(p.feedback, p.fail).open
	congestion, err := cc.NewInterceptor(func() (cc.BandwidthEstimator, error) { return p.writer, nil })
	if err != nil {
		return nil, err
	}
	interceptors := &interceptor.Registry{}
	interceptors.Add(congestion)
	api := webrtc.NewAPI(webrtc.WithMediaEngine(engine), webrtc.WithSettingEngine(settings), webrtc.WithInterceptorRegistry(interceptors))
	if p.conn, err = api.NewPeerConnection(newConfiguration(cfg.Route)); err != nil {
		return nil, err
	}
	p.conn.OnConnectionStateChange(p.changeState)
	p.conn.OnICECandidate(p.noteCandidate)
	p.conn.SCTP().Transport().ICETransport().OnSelectedCandidatePairChange(p.notePath)
	if err := errors.Join(p.addTrack(p.video), p.addTrack(p.audio), p.addChannels(cfg)); err != nil {
		p.Close()
		return nil, err
	}
	return p, nil
}

func (p *Peer) addTrack(t *track) error {
	_, err := p.conn.AddTransceiverFromTrack(t, webrtc.RTPTransceiverInit{Direction: webrtc.RTPTransceiverDirectionSendonly})
	return err
}

func (p *Peer) changeState(state webrtc.PeerConnectionState) {
	switch state {
	case webrtc.PeerConnectionStateConnected:
		p.onEvent(Event{Kind: Connected})
	case webrtc.PeerConnectionStateFailed:
		p.fail(signal.ErrUnreachable)
	case webrtc.PeerConnectionStateClosed:
		p.fail(signal.ErrGone)
	default:
	}
}

func (p *Peer) feedback(packets []rtcp.Packet) {
	p.heartbeat.markAlive()
	p.writer.feedback(packets)
}

func (p *Peer) notePath(pair *webrtc.ICECandidatePair) {
	p.onEvent(Event{Kind: PathChosen, GuestRelayed: pair.Remote.Typ == webrtc.ICECandidateTypeRelay})
}

func (p *Peer) fail(err error) {
	if !p.failed.Swap(true) {
		p.onEvent(Event{Kind: Failed, Err: err})
	}
}

// reportKeyframeRequests has a goroutine of its own, since the writer learns of them under a lock that the encoder also takes.
func (p *Peer) reportKeyframeRequests(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-p.writer.keyframes:
			p.onEvent(Event{Kind: KeyframeNeeded})
		}
	}
}

// Close ends the connection, and waits for its goroutines and callbacks.
func (p *Peer) Close() {
	p.stop()
	_ = p.conn.GracefulClose() // nothing more can be done for a connection that is going
	p.workers.Wait()
}
