package peer

import (
	"io"
	"sync/atomic"

	"github.com/pion/rtcp"
	"github.com/pion/transport/v5/packetio"

	"github.com/passpad/passpad/agent/internal/signal"
)

// maxStreams bounds the SSRCs that a guest may name, since pion keeps a record of each.
const maxStreams = 32

// feedbackTap takes the guest's RTCP as it is decrypted. Reading it from pion's senders would miss the reports
// that browsers address to a repair stream.
type feedbackTap struct {
	deliver func([]rtcp.Packet)
	fail    func(error)
	streams atomic.Int32
}

func newFeedbackTap(deliver func([]rtcp.Packet), fail func(error)) *feedbackTap {
	return &feedbackTap{deliver: deliver, fail: fail}
}

func (t *feedbackTap) open(kind packetio.BufferPacketType, _ uint32) io.ReadWriteCloser {
	if t.streams.Add(1) > maxStreams {
		t.fail(signal.Malformed("it names media streams that do not exist"))
	}
	if kind != packetio.RTCPBufferPacket {
		return tapStream{} // guests send no media
	}
	return tapStream{t.deliver}
}

type tapStream struct{ deliver func([]rtcp.Packet) }

func (s tapStream) Write(data []byte) (int, error) {
	if s.deliver != nil {
		packets, _ := rtcp.Unmarshal(data) // a malformed report is as good as a lost one
		s.deliver(packets)
	}
	return len(data), nil
}

func (tapStream) Read([]byte) (int, error) { return 0, io.EOF }
func (tapStream) Close() error             { return nil }
