package driver

import (
	"fmt"
	"time"

	"github.com/jezek/xgb/xproto"

	"github.com/passpad/passpad/gamepad"
	"github.com/passpad/passpad/internal/typing"
)

// An X keycode is the evdev code plus 8.
const keycodeOffset = 8

// OpenKeyboard returns a keyboard on an X display, such as ":0"; "" means $DISPLAY. SetKey never waits for the X server.
// The server applies its own layout. No key is pressed while the session is locked.
func OpenKeyboard(display string) (Keyboard, error) {
	return openXKeyboard(display, screenScopeOf(everywhere))
}

func openXKeyboard(display string, openScope scopeOpener) (Typist, error) {
	device, err := openXDevice(display, "keyboard", xproto.KeyPress, xproto.KeyRelease, openScope)
	if err != nil {
		return nil, err
	}
	return &xKeyboard{xDevice: device}, nil
}

// xTask is work for the goroutine that has the connection. done, if set, gets its outcome.
type xTask struct {
	run  func(t *xTypist, now time.Time) error
	done func(error)
}

func (t *xTask) end(err error) {
	if t != nil && t.done != nil {
		t.done(err)
	}
}

type xKeyboard struct {
	*xDevice
	// These say what there is to undo, for which the queue always has room.
	charDown, locksSet bool
}

func (k *xKeyboard) SetKey(key gamepad.Key, down bool) error {
	if key == 0 || key >= numCodes-keycodeOffset {
		return fmt.Errorf("evdev code %d has no X keycode", key)
	}
	if down && typing.IsLock(key) {
		if err := k.changeLocks(func(t *xTypist, _ time.Time) error { return t.borrowLock(lockMasks[key]) }); err != nil {
			return err
		}
	}
	return k.hold(byte(key+keycodeOffset), down)
}

// RepeatKey leaves half of the queue to presses.
func (k *xKeyboard) RepeatKey(key gamepad.Key) error {
	if key >= numCodes-keycodeOffset || len(k.queue) > maxQueued/2 {
		return k.usable()
	}
	return k.send(xEvent{task: &xTask{run: func(t *xTypist, now time.Time) error { return t.repeat(byte(key+keycodeOffset), now) }}})
}

func (k *xKeyboard) SetLock(key gamepad.Key, on bool) error {
	return k.changeLocks(func(t *xTypist, now time.Time) error { return t.setLock(lockMasks[key], on, now) })
}

func (k *xKeyboard) changeLocks(change func(*xTypist, time.Time) error) error {
	err := k.send(xEvent{task: &xTask{run: change}})
	k.locksSet = k.locksSet || err == nil
	return err
}

func (k *xKeyboard) RestoreLocks() error { return k.undo(&k.locksSet, (*xTypist).restoreLocks) }

func (k *xKeyboard) PressChar(text []rune, done func(error)) {
	err := k.send(xEvent{task: &xTask{done: done, run: func(t *xTypist, now time.Time) error { return t.pressChar(text, now) }}})
	if err != nil {
		done(err)
		return
	}
	k.charDown, k.locksSet = true, true
}

func (k *xKeyboard) ReleaseChar() error { return k.undo(&k.charDown, (*xTypist).releaseChar) }

func (k *xKeyboard) undo(needed *bool, undo func(*xTypist)) error {
	if *needed && !k.closed {
		k.queue <- xEvent{task: &xTask{run: func(t *xTypist, _ time.Time) error { undo(t); return nil }}}
	}
	*needed = false
	return k.usable()
}
