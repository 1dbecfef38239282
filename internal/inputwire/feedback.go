package inputwire

import (
	"time"

	"github.com/passpad/passpad/haptics"
)

// The host's packets have bodies of a fixed size.
const rumbleSize, ledSize = 6, 1

func (p *Packet) readRumble(body []byte) error {
	if err := checkSize(body, rumbleSize); err != nil {
		return err
	}
	p.Motors = haptics.Motors{Strong: le.Uint16(body), Weak: le.Uint16(body[2:])}
	p.Expiry = time.Duration(le.Uint16(body[4:])) * time.Millisecond
	return nil
}

func (p *Packet) readLED(body []byte) error {
	if err := checkSize(body, ledSize); err != nil {
		return err
	}
	p.Player = int(body[0])
	return nil
}

func (p *Packet) readReceipt(body []byte) error {
	if err := checkSize(body, countSize); err != nil {
		return err
	}
	p.Changes = le.Uint16(body)
	return nil
}

func checkSize(body []byte, size int) error {
	switch {
	case len(body) < size:
		return errShort
	case len(body) > size:
		return errLong
	}
	return nil
}
