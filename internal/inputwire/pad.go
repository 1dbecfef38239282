package inputwire

import "github.com/passpad/passpad/gamepad"

const (
	stateSize     = 12
	padChangeSize = 4
	maxPadChanges = 8
)

// PadChange is a pad's buttons and triggers just after one of them changed.
type PadChange struct {
	Buttons gamepad.Buttons
	LT, RT  uint8
}

func (p *Packet) readPad(body []byte) error {
	if len(body) < stateSize {
		return errShort
	}
	p.Pad = gamepad.State{
		Buttons: gamepad.Buttons(le.Uint16(body)), LT: body[2], RT: body[3],
		LX: int16(le.Uint16(body[4:])), LY: int16(le.Uint16(body[6:])),
		RX: int16(le.Uint16(body[8:])), RY: int16(le.Uint16(body[10:])),
	}
	history := body[stateSize:]
	if len(history) == 0 {
		return nil
	}
	if len(history) < countSize {
		return errShort
	}
	list := history[countSize:]
	if err := checkList(list, padChangeSize, maxPadChanges); err != nil {
		return err
	}
	p.Changes, p.NumRecent = le.Uint16(history), len(list)/padChangeSize
	for i := range p.NumRecent {
		change := list[i*padChangeSize:]
		p.PadChanges[i] = PadChange{Buttons: gamepad.Buttons(le.Uint16(change)), LT: change[2], RT: change[3]}
	}
	return nil
}

func (p *Packet) appendPad(b []byte) ([]byte, error) {
	if p.NumRecent > maxPadChanges {
		return nil, errLong
	}
	b = append(le.AppendUint16(b, uint16(p.Pad.Buttons)), p.Pad.LT, p.Pad.RT)
	for _, axis := range [...]int16{p.Pad.LX, p.Pad.LY, p.Pad.RX, p.Pad.RY} {
		b = le.AppendUint16(b, uint16(axis))
	}
	if !p.hasPadHistory() {
		return b, nil
	}
	b = le.AppendUint16(b, p.Changes)
	for _, change := range p.PadChanges[:p.NumRecent] {
		b = append(le.AppendUint16(b, uint16(change.Buttons)), change.LT, change.RT)
	}
	return b, nil
}

func (p *Packet) hasPadHistory() bool { return p.Changes != 0 || p.NumRecent != 0 }
