package main

import (
	"errors"
	"io"
	"sync/atomic"

	"github.com/pion/interceptor"
	"github.com/pion/interceptor/pkg/cc"
	"github.com/pion/interceptor/pkg/gcc"
	"github.com/pion/rtcp"
	"github.com/pion/webrtc/v4"
)

const (
	playoutDelayURI = "http://www.webrtc.org/experiments/rtp-hdrext/playout-delay"
	soundBitrate    = 96_000
	minBitrate      = 100_000
	// pictureShare leaves room in the estimate for headers and resends.
	pictureShare = 0.9
)

// guest has a capture and encoders of their own, which run until the process ends.
type guest struct {
	estimator     cc.BandwidthEstimator // nil at a fixed rate
	pacer         *pacer
	wantsKeyframe atomic.Bool
}

func (g *guest) estimate() int {
	if g.estimator == nil {
		return *ceiling
	}
	return g.estimator.GetTargetBitrate()
}

func (g *guest) bitrate() int {
	if g.estimator == nil {
		return *ceiling
	}
	return min(*ceiling, max(minBitrate, int(pictureShare*float64(g.estimate()))-soundBitrate))
}

func (g *guest) newAPI(settings webrtc.SettingEngine) *webrtc.API {
	engine, registry := &webrtc.MediaEngine{}, &interceptor.Registry{}
	check(engine.RegisterDefaultCodecs())
	check(engine.RegisterHeaderExtension(webrtc.RTPHeaderExtensionCapability{URI: playoutDelayURI}, webrtc.RTPCodecTypeVideo))
	if *useGCC { // added first, so that it sees packets once they are numbered, resends too
		g.pacer = newPacer(*initial)
		controller := must(cc.NewInterceptor(func() (cc.BandwidthEstimator, error) {
			return gcc.NewSendSideBWE(gcc.SendSideBWEInitialBitrate(*initial), gcc.SendSideBWEMinBitrate(minBitrate),
				gcc.SendSideBWEMaxBitrate(*ceiling*5/4), gcc.SendSideBWEPacer(g.pacer))
		}))
		controller.OnNewPeerConnection(func(_ string, estimator cc.BandwidthEstimator) { g.estimator = estimator })
		registry.Add(controller)
		check(webrtc.ConfigureTWCCHeaderExtensionSender(engine, registry))
	}
	check(webrtc.RegisterDefaultInterceptors(engine, registry))
	return webrtc.NewAPI(webrtc.WithSettingEngine(settings), webrtc.WithMediaEngine(engine), webrtc.WithInterceptorRegistry(registry))
}

func join(settings webrtc.SettingEngine, offer string) (g *guest, answer string) {
	g = &guest{}
	peer := must(g.newAPI(settings).NewPeerConnection(webrtc.Configuration{}))
	picture := must(webrtc.NewTrackLocalStaticRTP(webrtc.RTPCodecCapability{
		MimeType:    webrtc.MimeTypeH264,
		SDPFmtpLine: "level-asymmetry-allowed=1;packetization-mode=1;profile-level-id=42e01f",
	}, "video", "video"))
	sound := must(webrtc.NewTrackLocalStaticSample(webrtc.RTPCodecCapability{MimeType: webrtc.MimeTypeOpus}, "audio", "audio"))
	pictureSender := must(peer.AddTrack(picture))
	go g.readFeedback(pictureSender)
	go g.readFeedback(must(peer.AddTrack(sound)))

	peer.OnConnectionStateChange(func(state webrtc.PeerConnectionState) {
		if state != webrtc.PeerConnectionStateConnected {
			return
		}
		agreed := pictureSender.GetParameters()
		if g.pacer != nil {
			g.pacer.resendOf.Store(uint32(agreed.Encodings[0].RTX.SSRC), uint32(agreed.Encodings[0].SSRC))
		}
		for _, extension := range agreed.HeaderExtensions {
			if extension.URI == playoutDelayURI {
				go g.sendPictures(picture, uint8(extension.ID))
			}
		}
		go sendSound(sound)
		peer.OnConnectionStateChange(func(webrtc.PeerConnectionState) {})
	})
	check(peer.SetRemoteDescription(webrtc.SessionDescription{Type: webrtc.SDPTypeOffer, SDP: offer}))
	gathered := webrtc.GatheringCompletePromise(peer)
	check(peer.SetLocalDescription(must(peer.CreateAnswer(nil))))
	<-gathered
	return g, peer.LocalDescription().SDP
}

func (g *guest) readFeedback(sender *webrtc.RTPSender) {
	for {
		packets, _, err := sender.ReadRTCP()
		if errors.Is(err, io.EOF) || errors.Is(err, io.ErrClosedPipe) {
			return
		}
		for _, packet := range packets {
			switch packet.(type) {
			case *rtcp.PictureLossIndication, *rtcp.FullIntraRequest:
				g.wantsKeyframe.Store(true)
			}
		}
	}
}
