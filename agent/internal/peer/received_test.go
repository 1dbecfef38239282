package peer

import (
	"testing"

	"github.com/pion/rtcp"
	"github.com/pion/transport/v5/packetio"
)

func FuzzFeedbackIsChargedForWhatItClaims(f *testing.F) {
	f.Add([]byte("\x8f\xcd\x00\x05\x00\x00\x00\x01\x00\x00\x00\x02\x00\x00\x03\xe8\x00\x00\x00\x00\x03\xe8\x00\x00")) // 1,000 lost
	f.Add([]byte("\x81\xce\x00\x02\x00\x00\x00\x01\x00\x00\x00\x02"))                                                 // PLI
	f.Fuzz(func(t *testing.T, data []byte) {
		reader := newRTCPReader(func(packets []rtcp.Packet) {
			if len(packets) != 1 { // pion splits a compound first
				return
			}
			if report, ok := packets[0].(*rtcp.TransportLayerCC); ok && feedbackCost(data) < int(report.PacketStatusCount) {
				t.Errorf("a report of %d packets costs %d", report.PacketStatusCount, feedbackCost(data))
			}
		}, func(err error) { t.Error(err) })
		_, _ = reader.open(packetio.RTCPBufferPacket, 1).Write(data)
	})
}

func FuzzOnlyASentHeartbeatIsEchoed(f *testing.F) {
	f.Add([]byte{2, 0, 0, 0, 0, 0, heartbeatType, 0, 0}, uint8(3))
	f.Add([]byte{4, 0, 0, 0, 0, 0, heartbeatType, 0, 0}, uint8(3))
	f.Fuzz(func(t *testing.T, message []byte, sent uint8) {
		h := newHeartbeat(func(Event) {})
		h.start()
		for range sent {
			h.next()
		}
		if isEcho := h.receive(message); h.echoed > uint16(sent) || h.echoed > 0 && !isEcho {
			t.Errorf("after %d heartbeats, %x echoes number %d", sent, message, h.echoed)
		}
	})
}
