package driver

import (
	"cmp"
	"fmt"
	"image"
	"math"

	"github.com/jezek/xgb/xproto"

	"github.com/passpad/passpad/gamepad"
)

const (
	absolute, relative = 0, 1
	// To X, a notch of the wheel is a click of one of these buttons.
	wheelUp, wheelDown, wheelLeft, wheelRight = 4, 5, 6, 7
)

var xButtons = map[gamepad.MouseButton]byte{
	gamepad.MouseLeft: 1, gamepad.MouseMiddle: 2, gamepad.MouseRight: 3, gamepad.MouseBack: 8, gamepad.MouseForward: 9,
}

// OpenMouse returns a mouse on an X display, such as ":0"; "" means $DISPLAY. Only its Close waits for the X server.
// It does nothing while the session is locked.
func OpenMouse(display string) (Mouse, error) { return openXMouse(display, screenScopeOf(everywhere)) }

func openXMouse(display string, openScope scopeOpener) (Mouse, error) {
	device, err := openXDevice(display, "mouse", xproto.ButtonPress, xproto.ButtonRelease, openScope)
	if err != nil {
		return nil, err
	}
	return xMouse{device}, nil
}

type xMouse struct{ *xDevice }

func (m xMouse) MoveTo(p image.Point) error { return m.move(absolute, p) }
func (m xMouse) MoveBy(p image.Point) error { return m.move(relative, p) }

func (m xMouse) move(how byte, p image.Point) error {
	fit := func(n int) int16 { return int16(min(max(n, math.MinInt16), math.MaxInt16)) }
	return cmp.Or(m.send(xEvent{kind: xproto.MotionNotify, detail: how, x: fit(p.X), y: fit(p.Y)}), m.outcome())
}

func (m xMouse) SetButton(button gamepad.MouseButton, down bool) error {
	code, ok := xButtons[button]
	if !ok {
		return fmt.Errorf("a mouse has no button %d", button)
	}
	return m.hold(code, down)
}

func (m xMouse) Scroll(notches image.Point) error {
	if err := m.turn(notches.Y, wheelUp, wheelDown); err != nil {
		return err
	}
	return cmp.Or(m.turn(notches.X, wheelLeft, wheelRight), m.outcome())
}

func (m xMouse) turn(notches int, negative, positive byte) error {
	button := positive
	if notches < 0 {
		button, notches = negative, -notches
	}
	for range notches {
		if err := m.send(xEvent{kind: m.press, detail: button}, xEvent{kind: m.release, detail: button}); err != nil {
			return err
		}
	}
	return nil
}
