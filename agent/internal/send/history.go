package send

import "time"

const (
	historySpan = time.Second
	// A browser asks again every round trip; a stranger might ask without end.
	maxResends   = 5
	minResendGap = 5 * time.Millisecond
)

// sent is a picture packet that has left.
type sent struct {
	waiting
	seq     uint16
	at      time.Time
	resends int
	pending bool
}

// history holds the last second of picture packets, and which of them are asked for again.
type history struct {
	packets queue[sent]
	asked   queue[uint16]
}

func (h *history) add(packet sent) {
	const maxPackets = 1 << 14 // well within half the sequence space
	for h.packets.size >= maxPackets || h.packets.size > 0 && packet.at.Sub(h.packets.at(0).queued) > historySpan {
		h.packets.pop()
	}
	h.packets.push(packet)
}

func (h *history) find(seq uint16) *sent {
	if h.packets.size == 0 {
		return nil
	}
	if i := int(seq - h.packets.at(0).seq); i < h.packets.size {
		return h.packets.at(i)
	}
	return nil
}

// ask queues a packet to be sent again. It reports false if the packet is no longer held.
func (h *history) ask(seq uint16, now time.Time) bool {
	packet := h.find(seq)
	if packet == nil {
		return false
	}
	if !packet.pending && packet.resends < maxResends && (packet.resends == 0 || now.Sub(packet.at) >= minResendGap) {
		packet.pending, packet.at = true, now
		packet.resends++
		h.asked.push(seq)
	}
	return true
}

func (h *history) nextResend() *sent {
	for h.asked.size > 0 {
		if packet := h.find(h.asked.pop()); packet != nil {
			packet.pending = false
			return packet
		}
	}
	return nil
}
