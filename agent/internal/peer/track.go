package peer

import (
	"slices"
	"strings"

	"github.com/pion/webrtc/v4"

	"github.com/passpad/passpad/agent/internal/send"
)

// track is used only to learn from pion what was negotiated, since the sender builds the packets. Each track has its
// own stream ID, or the browser would delay the video to match the audio.
type track struct {
	kind   webrtc.RTPCodecType
	upload bool
	// These are set while the answer is applied, and only read after that.
	bound  webrtc.TrackLocalContext
	codecs []webrtc.RTPCodecParameters // pion cuts the context's own list down to one
	first  webrtc.RTPCodecParameters   // of those that carry media
}

func (t *track) Bind(bound webrtc.TrackLocalContext) (webrtc.RTPCodecParameters, error) {
	t.codecs = bound.CodecParameters()
	at := slices.IndexFunc(t.codecs, func(entry webrtc.RTPCodecParameters) bool {
		return codecOf(entry) != "" || strings.EqualFold(entry.MimeType, webrtc.MimeTypeOpus)
	})
	if at < 0 {
		return webrtc.RTPCodecParameters{}, webrtc.ErrUnsupportedCodec
	}
	t.bound, t.first = bound, t.codecs[at]
	return t.first, nil
}

func (t *track) Unbind(webrtc.TrackLocalContext) error { return nil }
func (t *track) ID() string                            { return t.kind.String() }
func (t *track) RID() string                           { return "" }
func (t *track) Kind() webrtc.RTPCodecType             { return t.kind }

func (t *track) StreamID() string {
	if t.upload {
		return "passpad"
	}
	return t.kind.String()
}

func (t *track) find(mimeType string) (webrtc.RTPCodecParameters, bool) {
	for _, entry := range t.codecs {
		if strings.EqualFold(entry.MimeType, mimeType) {
			return entry, true
		}
	}
	return webrtc.RTPCodecParameters{}, false
}

func (t *track) stream(mimeType string, ssrc func(webrtc.TrackLocalContext) webrtc.SSRC) send.Stream {
	entry, ok := t.find(mimeType)
	if !ok || t.bound == nil {
		return send.Stream{}
	}
	return send.Stream{SSRC: uint32(ssrc(t.bound)), PayloadType: uint8(entry.PayloadType)}
}

func (t *track) extensionID(uri string) uint8 {
	const maxID = 14 // of a one-byte header
	if t.bound == nil {
		return 0
	}
	for _, extension := range t.bound.HeaderExtensions() {
		if extension.URI == uri && extension.ID <= maxID {
			return uint8(extension.ID)
		}
	}
	return 0
}

// transportID is 0 unless the guest also accepts transport-wide feedback. Without that, their link would look dead.
func (t *track) transportID() uint8 {
	if !slices.ContainsFunc(t.first.RTCPFeedback, func(f webrtc.RTCPFeedback) bool { return f.Type == webrtc.TypeRTCPFBTransportCC }) {
		return 0
	}
	return t.extensionID(transportURI)
}

func negotiated(video, audio *track, origin uint32) send.Negotiated {
	codecs, rtx := payloadTypes(video.codecs), uint32(video.bound.SSRCRetransmission())
	for _, types := range codecs {
		if types.RTX == 0 { // browsers take it for every codec or for none
			rtx = 0
		}
	}
	return send.Negotiated{
		VideoSSRC:        uint32(video.bound.SSRC()),
		RTXSSRC:          rtx,
		Codecs:           codecs,
		FlexFEC:          video.stream(webrtc.MimeTypeFlexFEC03, webrtc.TrackLocalContext.SSRCForwardErrorCorrection),
		Audio:            audio.stream(webrtc.MimeTypeOpus, webrtc.TrackLocalContext.SSRC),
		AudioRED:         audio.stream(mimeTypeRED, webrtc.TrackLocalContext.SSRC).PayloadType,
		VideoRED:         video.stream(mimeTypeVideoRED, webrtc.TrackLocalContext.SSRC).PayloadType,
		ULPFEC:           video.stream(webrtc.MimeTypeUlpFEC, webrtc.TrackLocalContext.SSRC).PayloadType,
		DescriptorID:     video.extensionID(descriptorURI),
		PlayoutDelayID:   video.extensionID(playoutDelayURI),
		VideoTransportID: video.transportID(),
		AudioTransportID: audio.transportID(),
		Origin:           origin,
	}
}
