package inputwire

import (
	"image"
	"math"

	"github.com/passpad/passpad/gamepad"
)

const (
	pointerSize  = 17
	positionSize = 4

	absoluteBit  = 1
	positionsBit = 2
)

// Position is a point of the video, from 0 to 65535 across and down.
type Position struct{ X, Y uint16 }

// Within returns the pixel of an area that the position is over.
func (p Position) Within(area image.Rectangle) image.Point {
	scale := func(at uint16, size int) int { return int(at) * size / (math.MaxUint16 + 1) }
	return area.Min.Add(image.Pt(scale(p.X, area.Dx()), scale(p.Y, area.Dy())))
}

// Pointer is where a mouse is, and how far it has gone.
type Pointer struct {
	// Absolute says that X and Y count. They run from 0 to 65535 across and down the video.
	Absolute bool
	X, Y     uint16
	// Totals over the session, which wrap: relative motion, and wheel travel in 120ths of a notch.
	MotionX, MotionY int32
	WheelX, WheelY   int16
}

func (p *Packet) readMouse(body []byte) error {
	if len(body) < pointerSize {
		return errShort
	}
	p.Pointer = Pointer{
		Absolute: body[0]&absoluteBit != 0, X: le.Uint16(body[1:]), Y: le.Uint16(body[3:]),
		MotionX: int32(le.Uint32(body[5:])), MotionY: int32(le.Uint32(body[9:])),
		WheelX: int16(le.Uint16(body[13:])), WheelY: int16(le.Uint16(body[15:])),
	}
	rest := body[pointerSize:]
	if body[0]&positionsBit != 0 {
		var err error
		if rest, err = p.readPositions(rest); err != nil {
			return err
		}
	}
	if err := p.readKeys(rest, isMouseButton); err != nil {
		return err
	}
	if p.NumPositions > p.NumRecent {
		return errLong
	}
	return nil
}

func (p *Packet) readPositions(body []byte) (rest []byte, err error) {
	switch {
	case len(body) == 0 || len(body) < 1+int(body[0])*positionSize:
		return nil, errShort
	case body[0] > maxMouseChanges:
		return nil, errLong
	}
	p.NumPositions, rest = int(body[0]), body[1:]
	for i := range p.NumPositions {
		p.Positions[i], rest = Position{X: le.Uint16(rest), Y: le.Uint16(rest[2:])}, rest[positionSize:]
	}
	return rest, nil
}

func (p *Packet) appendMouse(b []byte) ([]byte, error) {
	if p.NumPositions > min(p.NumRecent, maxMouseChanges) {
		return nil, errLong
	}
	var flags byte
	if p.Pointer.Absolute {
		flags = absoluteBit
	}
	if p.NumPositions > 0 {
		flags |= positionsBit
	}
	b = le.AppendUint16(le.AppendUint16(append(b, flags), p.Pointer.X), p.Pointer.Y)
	b = le.AppendUint32(le.AppendUint32(b, uint32(p.Pointer.MotionX)), uint32(p.Pointer.MotionY))
	b = le.AppendUint16(le.AppendUint16(b, uint16(p.Pointer.WheelX)), uint16(p.Pointer.WheelY))
	if p.NumPositions > 0 {
		b = append(b, byte(p.NumPositions))
	}
	for _, at := range p.Positions[:p.NumPositions] {
		b = le.AppendUint16(le.AppendUint16(b, at.X), at.Y)
	}
	return p.appendKeys(b)
}

func isMouseButton(k gamepad.Key) bool {
	return k >= gamepad.Key(gamepad.MouseLeft) && k <= gamepad.Key(gamepad.MouseForward)
}
