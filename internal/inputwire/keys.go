package inputwire

import (
	"github.com/passpad/passpad/gamepad"
	"github.com/passpad/passpad/internal/typing"
)

const (
	keysSize = countSize + 1
	keySize  = 2

	maxHeld = 16
	// A keyboard's history is the longer, since it also holds what was typed during a stall.
	maxKeyChanges, maxMouseChanges = 128, 16

	pressBit = 0x8000
	// A change has its kind in the two bits below that.
	kindShift, kindBits = 13, 0x6000
)

// KeyChange is one press or release, unless its Kind says otherwise.
type KeyChange struct {
	Key  gamepad.Key
	Down bool
	Kind KeyChangeKind
}

// KeyChangeKind says what happens to a key.
type KeyChangeKind uint8

// The kinds of change. A mouse's buttons have only the first.
const (
	KeyStroke KeyChangeKind = iota
	// KeyLock says whether the guest's Caps Lock or Num Lock is on, for the presses that follow.
	KeyLock
	// KeyRepeat is one repeat of a held key, by the guest's own keyboard.
	KeyRepeat
)

func (c KeyChange) wellFormed() bool {
	return c.Kind == KeyStroke || c.Kind == KeyLock && typing.IsLock(c.Key) || c.Kind == KeyRepeat && c.Down
}

func (p *Packet) maxChanges() int {
	if p.Type == TypeKeys {
		return maxKeyChanges
	}
	return maxMouseChanges
}

func (p *Packet) readKeys(body []byte, allowed func(gamepad.Key) bool) error {
	if len(body) < keysSize {
		return errShort
	}
	held, keys := int(body[countSize]), body[keysSize:]
	if held > maxHeld {
		return errLong
	}
	if len(keys) < held*keySize {
		return errShort
	}
	list := keys[held*keySize:]
	if err := checkList(list, keySize, p.maxChanges()); err != nil {
		return err
	}
	for i := range held {
		if key := gamepad.Key(le.Uint16(keys[i*keySize:])); allowed(key) {
			p.Held[p.NumHeld] = key
			p.NumHeld++
		}
	}
	p.Changes, p.NumRecent = le.Uint16(body), len(list)/keySize
	for i := range p.NumRecent {
		code := le.Uint16(list[i*keySize:])
		change := KeyChange{gamepad.Key(code &^ (pressBit | kindBits)), code&pressBit != 0, KeyChangeKind(code & kindBits >> kindShift)}
		if allowed(change.Key) && change.wellFormed() && (p.Type == TypeKeys || change.Kind == KeyStroke) {
			p.KeyChanges[i] = change
		}
	}
	return nil
}

func (p *Packet) appendKeys(b []byte) ([]byte, error) {
	if p.NumHeld > maxHeld || p.NumRecent > p.maxChanges() {
		return nil, errLong
	}
	b = append(le.AppendUint16(b, p.Changes), byte(p.NumHeld))
	for _, key := range p.Held[:p.NumHeld] {
		b = le.AppendUint16(b, uint16(key))
	}
	for _, change := range p.KeyChanges[:p.NumRecent] {
		code := uint16(change.Key) | uint16(change.Kind)<<kindShift
		if change.Down {
			code |= pressBit
		}
		b = le.AppendUint16(b, code)
	}
	return b, nil
}

// isOrdinary reports whether a key is on the typing part of a keyboard. The rest, such as power, sleep and the
// launchers, act on the host's machine rather than on a game, so guests never get them.
func isOrdinary(k gamepad.Key) bool {
	switch {
	case k >= 1 && k <= 83: // Escape, the main block, F1 to F10, the number pad
	case k >= 85 && k <= 94: // F11, F12, and the extra keys of ISO and Japanese keyboards
	case k >= 96 && k <= 100: // number pad Enter, right Control, number pad slash, Print Screen, right Alt
	case k >= 102 && k <= 111: // the arrows and the block above them
	case k == 117 || k == 119: // number pad equals, Pause
	case k >= 121 && k <= 127: // number pad comma, Korean keys, yen, both Metas, Menu
	default:
		return false
	}
	return true
}
