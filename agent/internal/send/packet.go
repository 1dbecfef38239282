package send

import (
	"encoding/binary"

	"github.com/pion/rtp"
)

const (
	// transportCost is the bytes of IPv4, UDP and SRTP in each packet. packetCost adds RTP's usual header.
	transportCost = 20 + 8 + 16
	packetCost    = transportCost + 24
	maxPadding    = 255
	paddingCost   = maxPadding + packetCost
)

// Packet is ready for the network. It is valid until the next call of [Sender.Next].
type Packet struct {
	Header  rtp.Header
	Payload []byte
	IsAudio bool

	numbered bool // it takes a new transport-wide number
}

// Size is the packet's length in IP bytes.
func (p *Packet) Size() int {
	return transportCost + p.Header.MarshalSize() + len(p.Payload) + int(p.Header.PaddingSize)
}

// counter numbers one stream's packets, and keeps the totals for its reports.
type counter struct {
	next           uint16
	packets, bytes uint32
}

func (c *counter) count(payload []byte) (seq uint16) {
	c.next++
	c.packets++
	c.bytes += uint32(len(payload))
	return c.next - 1
}

// packetBuilder writes RTP headers.
type packetBuilder struct {
	negotiated                                     Negotiated
	videoStream, rtxStream, fecStream, audioStream counter

	// latest are the payload types of the codec in use.
	latest                        PayloadTypes
	packet                        Packet
	transport                     [2]byte
	descriptor, numbered, scratch []byte
}

func newPacketBuilder(negotiated Negotiated) packetBuilder {
	start := counter{next: uint16(negotiated.Origin >> 17)} // below half, as SRTP cannot tell an early wrap
	b := packetBuilder{negotiated: negotiated, videoStream: start, rtxStream: start, fecStream: start, audioStream: start}
	for _, types := range negotiated.Codecs { // any will do for padding before the first frame
		b.latest = types
	}
	return b
}

func (b *packetBuilder) audio(payload []byte, position uint32, redundant bool) *Packet {
	stream := b.negotiated.Audio
	if redundant {
		stream.PayloadType = b.negotiated.AudioRED
	}
	packet := b.start(stream, b.audioStream.count(payload), position, payload, b.negotiated.AudioTransportID)
	packet.IsAudio = true
	return packet
}

func (b *packetBuilder) video(video videoPacket) *Packet {
	b.latest = video.types
	return b.startVideo(b.videoStream.count(video.payload), video)
}

// retransmit wraps a lost packet for the RTX stream (RFC 4588), or repeats it unchanged if there is none.
func (b *packetBuilder) retransmit(seq uint16, video videoPacket) *Packet {
	packet := b.startVideo(seq, video)
	if b.negotiated.RTXSSRC == 0 {
		return packet
	}
	b.scratch = append(binary.BigEndian.AppendUint16(b.scratch[:0], seq), packet.Payload...)
	header := &packet.Header
	header.SSRC, header.PayloadType, header.SequenceNumber = b.negotiated.RTXSSRC, video.types.RTX, b.rtxStream.count(b.scratch)
	packet.Payload = b.scratch
	return packet
}

func (b *packetBuilder) flexFEC(sum *parity, timestamp uint32) *Packet {
	b.scratch = sum.flexFEC(b.scratch[:0], b.negotiated.VideoSSRC)
	return b.start(b.negotiated.FlexFEC, b.fecStream.count(b.scratch), timestamp, b.scratch, b.negotiated.VideoTransportID)
}

// ulpfec uses one of the video's own sequence numbers.
func (b *packetBuilder) ulpfec(sum *parity, timestamp uint32) *Packet {
	b.scratch = sum.ulpfec(append(b.scratch[:0], b.negotiated.ULPFEC))
	stream := Stream{b.negotiated.VideoSSRC, b.negotiated.VideoRED}
	return b.start(stream, b.videoStream.count(b.scratch), timestamp, b.scratch, b.negotiated.VideoTransportID)
}

// wrapInRED changes the latest video packet, since a browser's ULPFEC sees only those that come in RED.
func (b *packetBuilder) wrapInRED() {
	b.scratch = append(append(b.scratch[:0], b.packet.Header.PayloadType), b.packet.Payload...)
	b.packet.Header.PayloadType, b.packet.Payload = b.negotiated.VideoRED, b.scratch
}

// padding uses one of the video's own sequence numbers if asked to or if there is no RTX. It must not then be sent in
// the middle of a frame.
func (b *packetBuilder) padding(timestamp uint32, size uint8, asVideo bool) *Packet {
	stream, numbers := Stream{b.negotiated.RTXSSRC, b.latest.RTX}, &b.rtxStream
	if asVideo || stream.SSRC == 0 {
		stream, numbers = Stream{b.negotiated.VideoSSRC, b.latest.Video}, &b.videoStream
	}
	packet := b.start(stream, numbers.count(nil), timestamp, nil, b.negotiated.VideoTransportID)
	packet.Header.Padding, packet.Header.PaddingSize = true, size
	return packet
}

// repeat builds a video packet again byte for byte, which SRTP requires of packets with the same number.
func (b *packetBuilder) repeat(packet sentPacket, wrapped bool) *Packet {
	b.startVideo(packet.seq, packet.videoPacket)
	if wrapped {
		b.wrapInRED()
	}
	b.setTransportSeq(packet.transport)
	b.packet.numbered = false
	return &b.packet
}

// zeroPlayoutDelay is playout delay 0/0. Any other value makes the browser hold frames back.
var zeroPlayoutDelay = []byte{0, 0, 0}

func (b *packetBuilder) startVideo(seq uint16, video videoPacket) *Packet {
	packet := b.start(Stream{b.negotiated.VideoSSRC, video.types.Video}, seq, video.timestamp, video.payload, b.negotiated.VideoTransportID)
	if video.hasPictureID {
		b.numbered = append(b.numbered[:0], video.payload...)
		setPictureID(b.numbered, video.frame)
		packet.Payload = b.numbered
	}
	packet.Header.Marker = video.last
	packet.extend(b.negotiated.PlayoutDelayID, zeroPlayoutDelay)
	if b.negotiated.usesULPFEC() && video.payload != nil {
		b.descriptor = appendDescriptor(b.descriptor[:0], video)
		packet.extend(b.negotiated.DescriptorID, b.descriptor)
	}
	return packet
}

// start leaves the transport-wide number zero, which is how browsers read it when they recover a packet.
func (b *packetBuilder) start(stream Stream, seq uint16, timestamp uint32, payload []byte, transportID uint8) *Packet {
	b.packet = Packet{Payload: payload, numbered: transportID != 0, Header: rtp.Header{
		Version: 2, SSRC: stream.SSRC, PayloadType: stream.PayloadType, SequenceNumber: seq, Timestamp: timestamp,
		Extensions: b.packet.Header.Extensions[:0],
	}}
	b.transport = [2]byte{}
	b.packet.extend(transportID, b.transport[:])
	return &b.packet
}

// takesTransportSeq reports whether the guest will give transport-wide feedback on a packet.
func (b *packetBuilder) takesTransportSeq(packet *Packet) bool {
	return b.negotiated.VideoTransportID != 0 && packet.numbered
}

// setTransportSeq fills in the latest packet's transport-wide number.
func (b *packetBuilder) setTransportSeq(transport uint16) {
	binary.BigEndian.PutUint16(b.transport[:], transport)
}

func (p *Packet) extend(id uint8, value []byte) {
	if id != 0 {
		_ = p.Header.SetExtension(id, value) // the IDs and values all fit
	}
}
