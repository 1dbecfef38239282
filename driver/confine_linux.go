package driver

import (
	"image"
	"slices"
	"sync/atomic"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"

	"github.com/passpad/passpad/gamepad"
	"github.com/passpad/passpad/internal/x11"
)

// OpenWindowKeyboard is [OpenKeyboard] for one window. A key is dropped unless the window has the focus at that
// moment, and so are desktop shortcuts. A held key does not repeat.
func OpenWindowKeyboard(display string, target Target) (Keyboard, error) {
	device, err := openXDevice(display, "keyboard", xproto.KeyPress, xproto.KeyRelease, &target)
	if err != nil {
		return nil, err
	}
	return WithoutGlobalKeys(xKeyboard{device}), nil
}

// OpenWindowMouse is [OpenMouse] for one window. It works only while the window has the focus, keeps the pointer
// within it, and drops a click that would land on anything else.
func OpenWindowMouse(display string, target Target) (Mouse, error) {
	device, err := openXDevice(display, "mouse", xproto.ButtonPress, xproto.ButtonRelease, &target)
	if err != nil {
		return nil, err
	}
	return xMouse{device}, nil
}

// confinement injects only the events that will reach one window.
type confinement struct {
	conn         *xgb.Conn
	root, window xproto.Window
	pid          int
	// grabbed says that a menu or a screen locker has taken the keyboard, which leaves the focus where it was.
	grabbed atomic.Bool
	pressed [numCodes]bool
}

func confine(conn *xgb.Conn, target Target) (*confinement, error) {
	if err := x11.EnableOwners(conn); err != nil {
		return nil, err
	}
	c := &confinement{conn: conn, root: xproto.Setup(conn).DefaultScreen(conn).Root, window: xproto.Window(target.Window), pid: target.PID}
	xproto.ChangeWindowAttributes(conn, c.window, xproto.CwEventMask, []uint32{xproto.EventMaskFocusChange})
	return c, nil
}

func (c *confinement) notice(event xgb.Event) {
	switch e := event.(type) {
	case xproto.FocusInEvent:
		if e.Detail != xproto.NotifyDetailInferior {
			c.grabbed.Store(e.Mode == xproto.NotifyModeWhileGrabbed)
		}
	case xproto.FocusOutEvent:
		if e.Mode == xproto.NotifyModeGrab && e.Detail != xproto.NotifyDetailInferior {
			c.grabbed.Store(true)
		}
	}
}

func (c *confinement) inject(e xEvent) {
	switch e.kind {
	case xproto.MotionNotify:
		c.move(e)
	case xproto.KeyPress, xproto.ButtonPress:
		// No other program can move the focus or raise a window between the check and the press.
		xproto.GrabServer(c.conn)
		c.pressed[e.detail] = c.press(e)
		xproto.UngrabServer(c.conn)
	default:
		if c.pressed[e.detail] {
			c.pressed[e.detail] = false
			e.fake(c.conn)
		}
	}
}

func (c *confinement) focused() bool {
	return x11.HasFocus(c.conn, c.root, c.window, c.pid) && !c.grabbed.Load()
}

func (c *confinement) press(e xEvent) (pressed bool) {
	// The server's own modifiers count the streamer's fingers and the layout's remapping too.
	state, err := xproto.QueryPointer(c.conn, c.root).Reply()
	if err != nil || !c.focused() {
		return false
	}
	held := modifiers{
		ctrl: state.Mask&xproto.ModMaskControl != 0, alt: state.Mask&xproto.ModMask1 != 0,
		shift: state.Mask&xproto.ModMaskShift != 0, super: state.Mask&xproto.ModMask4 != 0,
	}
	if e.kind == xproto.KeyPress {
		return !desktopShortcut(gamepad.Key(e.detail-keycodeOffset), held) && c.pressOnce(e)
	}
	// With Alt or Super, window managers take a click to move a window, and the wheel to change workspace.
	if held.alt || held.super || !slices.Contains(x11.Pointed(c.conn, c.root), c.window) {
		return false
	}
	e.fake(c.conn)
	return true
}

// pressOnce keeps the server from repeating a key, which it would do into whichever window next has the focus.
// It decides that at the press, so the setting is put back at once.
func (c *confinement) pressOnce(e xEvent) (pressed bool) {
	settings, err := xproto.GetKeyboardControl(c.conn).Reply()
	if err != nil {
		return false
	}
	if settings.AutoRepeats[e.detail/8]&(1<<(e.detail%8)) != 0 {
		const what = xproto.KbKey | xproto.KbAutoRepeatMode
		xproto.ChangeKeyboardControl(c.conn, what, []uint32{uint32(e.detail), xproto.AutoRepeatModeOff})
		defer xproto.ChangeKeyboardControl(c.conn, what, []uint32{uint32(e.detail), xproto.AutoRepeatModeOn})
	}
	e.fake(c.conn)
	return true
}

func (c *confinement) move(e xEvent) {
	if !c.focused() {
		return
	}
	geometry, err := x11.Locate(c.conn, c.root, c.window)
	if err != nil {
		return
	}
	area, p := geometry.Area, image.Pt(int(e.x), int(e.y))
	if e.detail == absolute {
		p = clamp(p, area)
	} else {
		pointer, err := xproto.QueryPointer(c.conn, c.root).Reply()
		if err != nil {
			return
		}
		// A game that turns by raw counts must get them all even at the edge, so the pointer steps back first.
		p = clamp(p, image.Rectangle{image.Pt(1, 1).Sub(area.Size()), area.Size()})
		at := image.Pt(int(pointer.RootX), int(pointer.RootY))
		if from := clamp(at, area.Intersect(area.Sub(p))); from != at {
			xproto.WarpPointer(c.conn, xproto.WindowNone, c.root, 0, 0, 0, 0, int16(from.X), int16(from.Y))
		}
	}
	e.x, e.y = int16(p.X), int16(p.Y)
	e.fake(c.conn)
}

func clamp(p image.Point, r image.Rectangle) image.Point {
	return image.Pt(min(max(p.X, r.Min.X), r.Max.X-1), min(max(p.Y, r.Min.Y), r.Max.Y-1))
}
