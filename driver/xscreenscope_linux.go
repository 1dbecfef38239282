package driver

import (
	"image"
	"math"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"

	"github.com/passpad/passpad/internal/x11"
)

// OpenScreenKeyboard is [OpenKeyboard] for the part of the desktop that area returns, which may change and must not
// block. A key is dropped while that is empty or the focus is on another monitor, and so are the global keys.
func OpenScreenKeyboard(display string, area func() image.Rectangle) (Keyboard, error) {
	return withoutHotkeys(openXKeyboard(display, screenScopeOf(area)))
}

// OpenScreenMouse is [OpenMouse] for such a part. It keeps the pointer within it, and drops a click outside.
func OpenScreenMouse(display string, area func() image.Rectangle) (Mouse, error) {
	return openXMouse(display, screenScopeOf(area))
}

func everywhere() image.Rectangle {
	return image.Rect(math.MinInt16, math.MinInt16, math.MaxInt16, math.MaxInt16)
}

// screenScope is a monitor, or all of them.
type screenScope struct {
	conn *xgb.Conn
	root xproto.Window
	area func() image.Rectangle
}

func screenScopeOf(area func() image.Rectangle) scopeOpener {
	return func(conn *xgb.Conn, root xproto.Window) (scope, error) { return screenScope{conn, root, area}, nil }
}

func (screenScope) sharedWindow() xproto.Window    { return 0 }
func (screenScope) handleEvent(xgb.Event)          {}
func (s screenScope) pointerArea() image.Rectangle { return s.area() }

func (s screenScope) hasFocus() bool {
	area := s.area()
	desktop, err := x11.Locate(s.conn, s.root, s.root)
	if err != nil || area.Empty() || desktop.Area.In(area) {
		return err == nil && !area.Empty()
	}
	// The largest of the focus's windows is its top-level one. With none, or one that a window manager keeps out of
	// sight, keys go to the desktop itself.
	var focused image.Rectangle
	for _, w := range x11.Focused(s.conn, s.root) {
		if place, err := x11.Locate(s.conn, s.root, w); err == nil && place.Area.Dx() > focused.Dx() {
			focused = place.Area
		}
	}
	return !onAnotherMonitor(focused.Intersect(desktop.Area), area)
}

func (screenScope) aimAtPopup(xEvent, image.Rectangle) (to image.Point, shifted bool) {
	return to, false
}

func (s screenScope) reaches(e xEvent) bool {
	if e.kind == xproto.KeyPress {
		return s.hasFocus()
	}
	pointer, err := xproto.QueryPointer(s.conn, s.root).Reply()
	return err == nil && image.Pt(int(pointer.RootX), int(pointer.RootY)).In(s.area())
}

func (s screenScope) press(e xEvent) (pressed bool) {
	if pressed = s.reaches(e); pressed && e.kind == xproto.KeyPress {
		fakeWithoutRepeat(s.conn, e)
	} else if pressed {
		e.fake(s.conn)
	}
	return pressed
}
