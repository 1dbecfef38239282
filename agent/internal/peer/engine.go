package peer

import (
	"errors"
	"fmt"
	"slices"

	"github.com/pion/webrtc/v4"

	"github.com/passpad/passpad/internal/codec"
)

const (
	playoutDelayURI  = "http://www.webrtc.org/experiments/rtp-hdrext/playout-delay"
	descriptorURI    = "https://aomediacodec.github.io/av1-rtp-spec/#dependency-descriptor-rtp-header-extension"
	transportURI     = "http://www.ietf.org/id/draft-holmer-rmcat-transport-wide-cc-extensions-01"
	mimeTypeRED      = "audio/red"
	mimeTypeVideoRED = "video/red"
)

// newMediaEngine offers an SFU neither FEC nor RED, which it would pass on to viewers who had not agreed to them.
func newMediaEngine(codecs []codec.Codec, upload bool) (*webrtc.MediaEngine, error) {
	formats := slices.DeleteFunc(slices.Clone(guestFormats), func(f videoFormat) bool { return !slices.Contains(codecs, f.codec) })
	if upload {
		formats = []videoFormat{uploadFormat}
	}
	engine := &webrtc.MediaEngine{}
	register := func(kind webrtc.RTPCodecType, payloadType webrtc.PayloadType, entry webrtc.RTPCodecCapability) error {
		if upload && slices.Contains([]string{webrtc.MimeTypeFlexFEC03, webrtc.MimeTypeUlpFEC, mimeTypeRED, mimeTypeVideoRED}, entry.MimeType) {
			return nil
		}
		return engine.RegisterCodec(webrtc.RTPCodecParameters{RTPCodecCapability: entry, PayloadType: payloadType}, kind)
	}
	const video, audio = webrtc.RTPCodecTypeVideo, webrtc.RTPCodecTypeAudio
	transport := webrtc.RTCPFeedback{Type: webrtc.TypeRTCPFBTransportCC}
	var err error
	for _, format := range formats {
		err = errors.Join(err,
			register(video, format.payloadType, webrtc.RTPCodecCapability{
				MimeType: format.mimeType, ClockRate: 90_000, SDPFmtpLine: format.fmtp,
				RTCPFeedback: []webrtc.RTCPFeedback{{Type: "nack"}, {Type: "nack", Parameter: "pli"}, {Type: "ccm", Parameter: "fir"}, transport},
			}),
			register(video, format.payloadType+1, webrtc.RTPCodecCapability{
				MimeType: webrtc.MimeTypeRTX, ClockRate: 90_000, SDPFmtpLine: fmt.Sprint("apt=", format.payloadType),
			}))
	}
	err = errors.Join(err,
		register(video, 118, webrtc.RTPCodecCapability{
			MimeType: webrtc.MimeTypeFlexFEC03, ClockRate: 90_000, SDPFmtpLine: "repair-window=10000000",
		}),
		register(video, 116, webrtc.RTPCodecCapability{MimeType: mimeTypeVideoRED, ClockRate: 90_000}),
		register(video, 117, webrtc.RTPCodecCapability{MimeType: webrtc.MimeTypeUlpFEC, ClockRate: 90_000}),
		register(audio, 111, webrtc.RTPCodecCapability{
			MimeType: webrtc.MimeTypeOpus, ClockRate: 48_000, Channels: 2, SDPFmtpLine: "minptime=10;stereo=1;sprop-stereo=1",
			RTCPFeedback: []webrtc.RTCPFeedback{transport},
		}),
		register(audio, 63, webrtc.RTPCodecCapability{MimeType: mimeTypeRED, ClockRate: 48_000, Channels: 2, SDPFmtpLine: "111/111"}),
		engine.RegisterHeaderExtension(webrtc.RTPHeaderExtensionCapability{URI: transportURI}, video),
		engine.RegisterHeaderExtension(webrtc.RTPHeaderExtensionCapability{URI: transportURI}, audio),
		engine.RegisterHeaderExtension(webrtc.RTPHeaderExtensionCapability{URI: playoutDelayURI}, video),
	)
	if !upload {
		err = errors.Join(err, engine.RegisterHeaderExtension(webrtc.RTPHeaderExtensionCapability{URI: descriptorURI}, video))
	}
	return engine, err
}
