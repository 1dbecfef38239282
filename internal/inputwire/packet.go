package inputwire

import (
	"encoding/binary"
	"errors"
	"math"
	"time"

	"github.com/passpad/passpad/gamepad"
	"github.com/passpad/passpad/haptics"
)

// Session identifies one pad, keyboard or mouse on the wire, from when it connects until it goes. It is never 0.
type Session uint32

// Type says what a packet's body holds.
type Type uint8

// The types of packet. Pad, keys and mouse come from a guest; rumble, LED and receipt from the host.
const (
	TypePad    Type = 1
	TypeRumble Type = 2
	TypeLED    Type = 3
	TypeKeys   Type = 4
	TypeMouse  Type = 5
	// TypeReceipt says how many of a keyboard's changes have arrived.
	TypeReceipt Type = 7
)

// MaxPacket is the size in bytes of the longest valid packet.
const MaxPacket = headerSize + keysSize + (maxHeld+maxKeyChanges)*keySize

const (
	headerSize = 7
	// countSize is that of a session's change count.
	countSize = 2
)

// Why a packet is refused.
var (
	errShort       = errors.New("input packet is too short for its type")
	errLong        = errors.New("input packet is too long for its type")
	errUnknownType = errors.New("input packet has an unknown type")
	errNoSession   = errors.New("input packet has session 0")
)

var le = binary.LittleEndian

// Packet is one message of the input channel, as laid out in docs/protocol.md. Only the fields of its Type count.
type Packet struct {
	Seq     uint16
	Session Session
	Type    Type

	// Pad is the body of a [TypePad] packet.
	Pad gamepad.State

	// Motors and Expiry are the body of a [TypeRumble] packet. Expiry travels as 0 to 65535 whole milliseconds.
	Motors haptics.Motors
	Expiry time.Duration

	// Player is the body of a [TypeLED] packet, from 1. It travels as at most 255.
	Player int

	// Pointer is the first part of a [TypeMouse] packet. The rest is as for keys, each being a [gamepad.MouseButton].
	Pointer Pointer
	// Positions[:NumPositions] say where the pointer was at as many of the recent changes, the last ones.
	Positions    [maxMouseChanges]Position
	NumPositions int

	// Held[:NumHeld] are the keys that are down, in a [TypeKeys] packet.
	Held    [maxHeld]gamepad.Key
	NumHeld int

	// Changes is how many changes the session has made. The last NumRecent of them are in PadChanges or
	// KeyChanges, oldest first. A pad packet with both numbers at 0 travels without its history. A [TypeReceipt]
	// packet has Changes alone.
	Changes    uint16
	NumRecent  int
	PadChanges [maxPadChanges]PadChange
	KeyChanges [maxKeyChanges]KeyChange
}

// UnmarshalBinary replaces p with the packet in data, without allocating. After an error p means nothing.
//
// Keys that an ordinary keyboard lacks, such as power and sleep, are left out of Held. In KeyChanges they become the
// zero KeyChange, so that the others keep their places in the count.
func (p *Packet) UnmarshalBinary(data []byte) error {
	*p = Packet{}
	if len(data) < headerSize {
		return errShort
	}
	p.Seq, p.Session, p.Type = le.Uint16(data), Session(le.Uint32(data[2:])), Type(data[6])
	if p.Session == 0 {
		return errNoSession
	}
	body := data[headerSize:]
	switch p.Type {
	case TypePad:
		return p.readPad(body)
	case TypeRumble:
		return p.readRumble(body)
	case TypeLED:
		return p.readLED(body)
	case TypeKeys:
		return p.readKeys(body, isOrdinary)
	case TypeMouse:
		return p.readMouse(body)
	case TypeReceipt:
		return p.readReceipt(body)
	default:
		return errUnknownType
	}
}

func checkList(list []byte, itemSize, maxItems int) error {
	switch {
	case len(list) > itemSize*maxItems:
		return errLong
	case len(list)%itemSize != 0:
		return errShort
	}
	return nil
}

// AppendBinary appends the packet's bytes to b. It refuses what UnmarshalBinary would refuse.
func (p *Packet) AppendBinary(b []byte) ([]byte, error) {
	if p.Session == 0 {
		return nil, errNoSession
	}
	b = le.AppendUint16(b, p.Seq)
	b = le.AppendUint32(b, uint32(p.Session))
	b = append(b, byte(p.Type))
	switch p.Type {
	case TypePad:
		return p.appendPad(b)
	case TypeRumble:
		b = le.AppendUint16(b, p.Motors.Strong)
		b = le.AppendUint16(b, p.Motors.Weak)
		return le.AppendUint16(b, uint16(min(max(p.Expiry.Milliseconds(), 0), math.MaxUint16))), nil
	case TypeLED:
		return append(b, byte(min(max(p.Player, 0), math.MaxUint8))), nil
	case TypeKeys:
		return p.appendKeys(b)
	case TypeMouse:
		return p.appendMouse(b)
	case TypeReceipt:
		return le.AppendUint16(b, p.Changes), nil
	default:
		return nil, errUnknownType
	}
}
