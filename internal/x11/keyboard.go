package x11

import (
	"slices"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"
)

// From XKB.h.
const (
	xkbUseExtension, xkbGetState, xkbLatchLockState = 0, 4, 5
	xkbCoreKeyboard                                 = 0x100
)

// XKB reads and sets the keyboard's state.
type XKB struct {
	raw     RawExtension
	missing error
}

// KeyboardState has the modifiers as masks, and which of the layout's groups is in use, from 0.
type KeyboardState struct {
	Held, Locked uint16
	Group        int
}

// NewXKB prepares a connection. If the server lacks the extension, State says so.
func NewXKB(c *xgb.Conn) XKB {
	const majorVersion = 1
	var k XKB
	if k.raw, k.missing = OpenRaw(c, "XKEYBOARD"); k.missing == nil {
		_, k.missing = k.raw.Ask(k.request(xkbUseExtension, 8, majorVersion)).Reply()
	}
	return k
}

// State counts a latched modifier, as sticky keys make, as held.
func (k XKB) State() (KeyboardState, error) {
	if k.missing != nil {
		return KeyboardState{}, k.missing
	}
	reply, err := k.raw.Ask(k.request(xkbGetState, 8, xkbCoreKeyboard)).Reply()
	if err != nil {
		return KeyboardState{}, err
	}
	return KeyboardState{Held: uint16(reply[9] | reply[10]), Locked: uint16(reply[11]), Group: int(reply[12])}, nil
}

// Lock sets the modifiers of a mask to those in locked. Call it only after State has worked.
func (k XKB) Lock(mask, locked uint16) {
	request := k.request(xkbLatchLockState, 16, xkbCoreKeyboard)
	request[6], request[7] = byte(mask), byte(locked)
	k.raw.Send(request)
}

func (k XKB) request(minor byte, size int, first uint16) []byte {
	request := k.raw.Request(minor, size)
	xgb.Put16(request[4:], first)
	return request
}

// KeyTarget returns the window to which the server would give a key's press, and the mask with which to send it one.
// The mask is empty if nobody has asked for core key events, as with XInput 2. The window's maker then gets the event.
func KeyTarget(c *xgb.Conn, root xproto.Window) (target xproto.Window, mask uint32) {
	reply, err := xproto.GetInputFocus(c).Reply()
	if err != nil || reply.Focus == xproto.InputFocusNone {
		return xproto.WindowNone, 0
	}
	focus := reply.Focus
	if focus == xproto.InputFocusPointerRoot {
		focus = root
	}
	// A press starts at the pointer if that is within the focus, and moves outwards.
	path := append([]xproto.Window{root}, UnderPointer(c, root)...)
	if at := slices.Index(path, focus); at >= 0 {
		path = path[at:]
	} else {
		path = []xproto.Window{focus}
	}
	for _, w := range slices.Backward(path) {
		if window, err := xproto.GetWindowAttributes(c, w).Reply(); err == nil && window.AllEventMasks&xproto.EventMaskKeyPress != 0 {
			return w, xproto.EventMaskKeyPress
		}
	}
	if focus == root {
		return path[len(path)-1], 0
	}
	return focus, 0
}
