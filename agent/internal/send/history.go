package send

import (
	"time"

	"github.com/passpad/passpad/agent/internal/fifo"
)

const (
	historySpan    = 2 * time.Second
	historyPackets = 1 << 14 // well within half the sequence space
	// A browser asks again every round trip; a stranger might ask without end.
	maxResends = 5
)

// sent is a picture packet that has left.
type sent struct {
	waiting
	seq     uint16
	at      time.Time // of the latest sending
	resends int
}

// history holds the latest picture packets, and which of them are to go again.
type history struct {
	packets fifo.Queue[sent]
	asked   fifo.Queue[uint16]
	// byTransport finds a picture packet's own number from its transport-wide one.
	byTransport [1 << 11]struct {
		transport, seq uint16
		isPicture      bool
	}
}

func (h *history) add(packet sent) {
	for h.packets.Len() >= historyPackets || h.packets.Len() > 0 && packet.at.Sub(h.packets.At(0).queued) > historySpan {
		h.packets.Pop()
	}
	h.packets.Push(packet)
}

func (h *history) numbered(transport uint16, isPicture bool, seq uint16) {
	entry := &h.byTransport[int(transport)%len(h.byTransport)]
	entry.transport, entry.seq, entry.isPicture = transport, seq, isPicture
}

func (h *history) findByTransport(transport uint16) *sent {
	if entry := h.byTransport[int(transport)%len(h.byTransport)]; entry.isPicture && entry.transport == transport {
		return h.find(entry.seq)
	}
	return nil
}

func (h *history) find(seq uint16) *sent {
	if h.packets.Len() == 0 {
		return nil
	}
	if i := int(seq - h.packets.At(0).seq); i < h.packets.Len() {
		return h.packets.At(i)
	}
	return nil
}

func (h *history) ask(packet *sent, copies int, now time.Time) {
	packet.resends, packet.at = packet.resends+1, now
	for range copies {
		h.asked.Push(packet.seq)
	}
}

func (h *history) nextResend() *sent {
	for h.asked.Len() > 0 {
		if packet := h.find(h.asked.Pop()); packet != nil {
			return packet
		}
	}
	return nil
}

func (h *history) forget() {
	h.packets.Clear()
	h.asked.Clear()
}
