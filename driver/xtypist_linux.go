package driver

import (
	"slices"
	"time"

	"github.com/jezek/xgb/xproto"

	"github.com/passpad/passpad/gamepad"
	"github.com/passpad/passpad/internal/typing"
	"github.com/passpad/passpad/internal/x11"
)

// lockMasks are the modifiers that the lock keys work. Every layout in use puts Num Lock on Mod2.
var lockMasks = map[gamepad.Key]uint16{typing.CapsLock: xproto.ModMaskLock, typing.NumLock: xproto.ModMask2}

// xTypist does a [Typist]'s work on one connection, within that connection's confinement.
type xTypist struct {
	*confinement
	xkb    x11.XKB
	layout xLayout

	// stroke has the keycodes that are down for a character.
	stroke []byte
	// borrowed has the locks that guests may have changed, and own those of them that the host had on.
	borrowed, own uint16
	// refuses says that the window of the last repeat takes no synthetic keys.
	repeatedInto xproto.Window
	refuses      bool
}

func newXTypist(c *confinement) *xTypist {
	return &xTypist{confinement: c, xkb: x11.NewXKB(c.conn), layout: xLayout{conn: c.conn}}
}

// guarded calls do if keys may reach the scope, and lets no other program change that meanwhile.
func (t *xTypist) guarded(now time.Time, do func() error) error {
	defer t.grabServer()()
	if t.locked(now) {
		return typing.ErrLocked
	}
	if !t.scope.hasFocus() {
		return typing.ErrNoFocus
	}
	return do()
}

// makeWayFor ends a character's stroke early if its keys would change or swallow another key's press.
func (t *xTypist) makeWayFor(e xEvent) {
	if e.kind == xproto.KeyPress && (len(t.stroke) > 1 || slices.Contains(t.stroke, e.detail)) {
		t.releaseChar()
	}
}

// borrowLock remembers the host's own state of a lock whose key is about to be pressed.
func (t *xTypist) borrowLock(mask uint16) error {
	state, err := t.xkb.State()
	if err == nil {
		t.changeLock(mask, state.Locked&mask, state)
	}
	return err
}

func (t *xTypist) setLock(mask uint16, on bool, now time.Time) error {
	wanted := uint16(0)
	if on {
		wanted = mask
	}
	state, err := t.xkb.State()
	if err != nil || state.Locked&mask == wanted {
		return err
	}
	return t.guarded(now, func() error {
		t.changeLock(mask, wanted, state)
		return nil
	})
}

// changeLock presses no key, so a game that has a use for Caps Lock sees nothing.
func (t *xTypist) changeLock(mask, wanted uint16, from x11.KeyboardState) {
	t.own, t.borrowed = t.own|from.Locked&mask&^t.borrowed, t.borrowed|mask
	t.xkb.Lock(mask, wanted)
}

func (t *xTypist) restoreLocks() {
	if t.borrowed != 0 {
		t.xkb.Lock(t.borrowed, t.own)
		t.borrowed, t.own = 0, 0
	}
}

// recheck gives the streamer their own locks as soon as they turn to another window.
func (t *xTypist) recheck(now time.Time) {
	if t.holdsKeysOnScreen() {
		t.confinement.recheck(now)
	}
	if t.borrowed != 0 && (t.locked(now) || !t.scope.hasFocus()) {
		t.restoreLocks()
	}
}

func (t *xTypist) pressChar(text []rune, now time.Time) error {
	t.releaseChar()
	return t.guarded(now, func() error {
		// XTest's keyboard has a layout of its own, which the server takes up at its next event. No key has this code.
		xEvent{kind: xproto.KeyRelease, detail: keycodeOffset}.fake(t.conn)
		state, err := t.xkb.State()
		if err != nil {
			return err
		}
		if state.Held != 0 {
			return typing.ErrKeysHeld
		}
		if state.Locked&xproto.ModMaskLock != 0 {
			t.changeLock(xproto.ModMaskLock, 0, state)
		}
		stroke, err := t.layout.strokeFor(text, state)
		if err != nil {
			return err
		}
		for _, code := range stroke {
			if !t.press(xEvent{kind: xproto.KeyPress, detail: code}) {
				t.releaseChar()
				return typing.Untypable(text[0])
			}
			t.stroke = append(t.stroke, code)
		}
		return nil
	})
}

func (t *xTypist) releaseChar() {
	for _, code := range slices.Backward(t.stroke) {
		t.release(code)
	}
	t.stroke = nil
}

// finish undoes all that is left of typing.
func (t *xTypist) finish() {
	t.releaseChar()
	t.restoreLocks()
	t.layout.unbind()
}
