package send

import (
	"github.com/passpad/passpad/internal/codec"
)

// Stream is one RTP stream as negotiated. SSRC 0 means that the guest does not take it.
type Stream struct {
	SSRC        uint32
	PayloadType uint8
}

// PayloadTypes are those of one video codec and of its RTX.
type PayloadTypes struct{ Video, RTX uint8 }

// Negotiated is what the guest's answer accepted. An ID or a payload type is 0 if they did not accept it.
type Negotiated struct {
	// All codecs share one video stream. The payload type tells the browser which decoder to use.
	VideoSSRC, RTXSSRC uint32
	Codecs             map[codec.Codec]PayloadTypes
	FlexFEC, Audio     Stream
	// AudioRED is the payload type of RED.
	AudioRED uint8
	// VideoRED and ULPFEC are the payload types of the FEC for a browser without FlexFEC.
	VideoRED, ULPFEC uint8
	// Header extensions, up to 14: playout delay, the dependency descriptor, and transport-wide sequence numbers.
	PlayoutDelayID, DescriptorID, VideoTransportID, AudioTransportID uint8
	// Origin is a random start for numbering and timestamps.
	Origin uint32
}

func (n Negotiated) usesFlexFEC() bool { return n.FlexFEC.SSRC != 0 }

// usesULPFEC needs RTX. Without it, a retransmission would send different bytes under a number that SRTP has used.
func (n Negotiated) usesULPFEC() bool {
	return !n.usesFlexFEC() && n.VideoRED != 0 && n.ULPFEC != 0 && n.DescriptorID != 0 && n.RTXSSRC != 0
}
