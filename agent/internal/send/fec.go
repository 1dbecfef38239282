package send

import (
	"crypto/subtle"
	"encoding/binary"
)

const (
	fixedHeader = 12 // of RTP
	// A FlexFEC header with a mask of 46 packets (draft-ietf-payload-flexible-fec-scheme-03, which browsers take).
	fecHeader = 24
)

// block is a run of one frame's packets, and how many repair packets close it.
type block struct{ packets, repairs int }

// protector folds picture packets into repair packets as they leave.
type protector struct {
	block   block
	added   int
	parity  [maxRepairs][]byte
	ready   int
	scratch []byte
}

func (p *protector) add(packet *Packet, opens block) {
	if opens.packets > 0 {
		p.open(opens, packet)
	}
	if p.block.repairs == 0 || p.added == p.block.packets {
		return
	}
	size := packet.Header.MarshalSize()
	p.scratch = append(p.scratch[:0], make([]byte, size)...)
	_, _ = packet.Header.MarshalTo(p.scratch) // it fits
	p.scratch = append(p.scratch, packet.Payload...)
	// Where the sequence number was, a repair packet recovers the length.
	binary.BigEndian.PutUint16(p.scratch[2:], uint16(len(p.scratch)-fixedHeader))

	for i := range p.block.repairs {
		if coverage(p.block.repairs, p.added)>>i&1 == 1 {
			p.parity[i] = fold(p.parity[i], p.scratch, p.added)
		}
	}
	if p.added++; p.added == p.block.packets {
		p.ready = p.block.repairs
	}
}

func (p *protector) open(b block, first *Packet) {
	p.block, p.added = b, 0
	for i := range b.repairs {
		p.parity[i] = append(p.parity[i][:0], make([]byte, fecHeader)...)
		header := p.parity[i]
		header[8] = 1 // one protected stream
		binary.BigEndian.PutUint32(header[12:], first.Header.SSRC)
		binary.BigEndian.PutUint16(header[16:], first.Header.SequenceNumber)
		header[20] = 0x80 // the mask ends with this word
	}
}

func fold(parity, packet []byte, index int) []byte {
	body := packet[fixedHeader:]
	parity = append(parity, make([]byte, max(0, fecHeader+len(body)-len(parity)))...)
	subtle.XORBytes(parity, parity, packet[:8])
	parity[0] &= 0x3f // RTP's version is not recovered
	subtle.XORBytes(parity[fecHeader:], parity[fecHeader:], body)
	bit := index + 1 // each word of the mask starts with a flag
	if index >= 15 {
		bit++
	}
	parity[18+bit/8] |= 0x80 >> (bit % 8)
	return parity
}

func (p *protector) next() []byte {
	p.ready--
	return p.parity[p.ready]
}

func (p *protector) abandon() { p.block, p.ready = block{}, 0 }
