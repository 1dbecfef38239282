package peer

import (
	"encoding/binary"
	"io"
	"sync/atomic"
	"time"

	"github.com/pion/rtcp"
	"github.com/pion/transport/v5/packetio"
	"golang.org/x/time/rate"

	"github.com/passpad/passpad/agent/internal/signal"
)

const (
	// maxStreams bounds the SSRCs that a guest may name, since pion keeps a record of each.
	maxStreams = 32
	// feedbackBudget is for each second, in the units of feedbackCost: several times what 100 Mbit/s needs.
	feedbackBudget = 150_000
)

// rtcpReader takes the guest's RTCP as it is decrypted. Reading it from pion's senders would miss the reports
// that browsers address to the RTX or FEC stream.
type rtcpReader struct {
	deliver func([]rtcp.Packet)
	fail    func(error)
	budget  *rate.Limiter
	streams atomic.Int32
}

func newRTCPReader(deliver func([]rtcp.Packet), fail func(error)) *rtcpReader {
	return &rtcpReader{deliver: deliver, fail: fail, budget: rate.NewLimiter(feedbackBudget, feedbackBudget)}
}

func (r *rtcpReader) open(kind packetio.BufferPacketType, _ uint32) io.ReadWriteCloser {
	if r.streams.Add(1) > maxStreams {
		r.fail(signal.Malformed("it names media streams that do not exist"))
	}
	if kind != packetio.RTCPBufferPacket {
		return rtcpStream{} // guests send no media
	}
	return rtcpStream{r}
}

type rtcpStream struct{ reader *rtcpReader }

// Write takes one RTCP packet: pion has split the compound.
func (s rtcpStream) Write(data []byte) (int, error) {
	if s.reader != nil && s.reader.budget.AllowN(time.Now(), feedbackCost(data)) {
		packets, _ := rtcp.Unmarshal(data) // a malformed report is as good as a lost one
		s.reader.deliver(packets)
	}
	return len(data), nil
}

// feedbackCost is a report's bytes plus the packets that it claims to cover. 40 bytes of transport-wide feedback can
// claim 65,535 packets, and the parser allocates for each before it finds them missing.
func feedbackCost(data []byte) int {
	const statusCountAt = 14
	var header rtcp.Header
	if len(data) < statusCountAt+2 || header.Unmarshal(data) != nil ||
		header.Type != rtcp.TypeTransportSpecificFeedback || header.Count != rtcp.FormatTCC {
		return len(data)
	}
	return len(data) + int(binary.BigEndian.Uint16(data[statusCountAt:]))
}

func (rtcpStream) Read([]byte) (int, error) { return 0, io.EOF }
func (rtcpStream) Close() error             { return nil }
