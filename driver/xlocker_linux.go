package driver

import (
	"errors"
	"fmt"
	"image"
	"slices"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/randr"
	"github.com/jezek/xgb/shape"
	"github.com/jezek/xgb/xproto"

	"github.com/passpad/passpad/internal/x11"
)

// lockDetector tells a locked session from an open one.
//
// Every X locker grabs the keyboard, but so do games and menus, and the server does not say who has. What sets a
// locker apart is its window: one that no window manager has, of a program other than the focused one.
// An old game's fullscreen window is such a one too, and is told by its title and its process.
type lockDetector struct {
	conn *xgb.Conn
	root xproto.Window
	// unmapped is a window on which no grab can succeed.
	unmapped xproto.Window
	// shared, if not zero, counts as a game's window even where no window manager has it.
	shared xproto.Window

	wmState, windowType, wmCheck xproto.Atom
}

func newLockDetector(conn *xgb.Conn, root, shared xproto.Window) (*lockDetector, error) {
	d := &lockDetector{conn: conn, root: root, shared: shared}
	var err error
	d.unmapped, err = newUnmappedWindow(conn, root)
	_, noShape := x11.Enable(conn, "SHAPE")
	_, noRandR := x11.Enable(conn, "RANDR")
	if err = errors.Join(err, noShape, noRandR, x11.EnableOwners(conn)); err != nil {
		return nil, fmt.Errorf("the X server cannot show whether the screen is locked (%w); enable its SHAPE, RANDR and X-Resource extensions", err)
	}
	return d, x11.InternAtoms(conn, map[string]*xproto.Atom{
		"WM_STATE": &d.wmState, "_NET_WM_WINDOW_TYPE": &d.windowType, "_NET_SUPPORTING_WM_CHECK": &d.wmCheck,
	})
}

func newUnmappedWindow(conn *xgb.Conn, root xproto.Window) (xproto.Window, error) {
	w, err := xproto.NewWindowId(conn)
	if err == nil {
		xproto.CreateWindow(conn, 0, w, root, 0, 0, 1, 1, 0, xproto.WindowClassInputOnly, 0, xproto.CwOverrideRedirect, []uint32{1})
	}
	return w, err
}

// keyboardGrabbed tries a grab that cannot succeed, and so disturbs nobody. The server checks for another program's grab
// before it checks that the window is viewable.
func (d *lockDetector) keyboardGrabbed() bool {
	reply, err := xproto.GrabKeyboard(d.conn, false, d.unmapped, xproto.TimeCurrentTime, xproto.GrabModeAsync, xproto.GrabModeAsync).Reply()
	return err != nil || reply.Status != xproto.GrabStatusNotViewable
}

// unmanaged is a mapped top-level window that no window manager has.
type unmanaged struct {
	id                    xproto.Window
	aboveFocus, invisible bool
}

// lockerShows looks for a locker's window.
func (d *lockDetector) lockerShows() bool {
	stack, err := d.stack()
	if err != nil {
		return true
	}
	attributes := make([]xproto.GetWindowAttributesCookie, len(stack))
	for i, w := range stack {
		attributes[i] = xproto.GetWindowAttributes(d.conn, w)
	}
	focus, focusManaged := x11.Focused(d.conn, d.root), false
	var suspects []unmanaged
	for i, w := range slices.Backward(stack) {
		switch window, err := attributes[i].Reply(); {
		case err != nil || window.MapState != xproto.MapStateViewable:
		case window.OverrideRedirect && w != d.shared && !d.isFrame(w):
			suspects = append(suspects, unmanaged{w, !focusManaged, window.Class == xproto.WindowClassInputOnly})
		case slices.Contains(focus, w):
			focusManaged = true
		}
	}
	// A game's own menu, or the window that an old one lays over the screen, is no locker's.
	return slices.ContainsFunc(suspects, func(w unmanaged) bool { return d.looksLikeLocker(w) && (!focusManaged || !d.sameProgram(w.id, focus)) })
}

// sameProgram leaves out the frame around the focus, since a window manager can be the locker too.
func (d *lockDetector) sameProgram(w xproto.Window, focus []xproto.Window) bool {
	return slices.ContainsFunc(focus, func(own xproto.Window) bool { return x11.SameClient(d.conn, w, own) }) && !x11.SameClient(d.conn, w, d.windowManager())
}

// stack lists the top-level windows from the bottom up. The server leaves out the compositor's overlay, in which
// GNOME draws its lock screen, so that is found by the clicks that it would take.
func (d *lockDetector) stack() ([]xproto.Window, error) {
	tree, err := xproto.QueryTree(d.conn, d.root).Reply()
	if err != nil {
		return nil, err
	}
	corner, err := xproto.TranslateCoordinates(d.conn, d.root, d.root, 0, 0).Reply()
	if err != nil || corner.Child == xproto.WindowNone || slices.Contains(tree.Children, corner.Child) {
		return tree.Children, err
	}
	return append(tree.Children, corner.Child), nil
}

// looksLikeLocker goes by where a window takes clicks, which leaves out a see-through overlay.
func (d *lockDetector) looksLikeLocker(w unmanaged) bool {
	covers, onScreen := d.extent(w.id)
	switch {
	case covers && !w.invisible && d.isGame(w.id):
		return false
	case covers && w.aboveFocus:
		return true
	// Some lockers, such as xtrlock, leave the desktop showing, and a game that starts later can come above any.
	case covers, onScreen && (w.aboveFocus || w.invisible):
		// Toolkits give a type to each menu, notification and wallpaper.
		return d.property(w.id, d.windowType) == nil && !x11.SameClient(d.conn, w.id, d.windowManager())
	}
	return false
}

// popupCoversFocus reports whether a window that bypasses the window manager is above the one that has the focus.
func (d *lockDetector) popupCoversFocus() bool {
	stack, err := d.stack()
	focus := x11.Focused(d.conn, d.root)
	for _, w := range slices.Backward(stack) {
		if slices.Contains(focus, w) {
			return false
		}
		window, err := xproto.GetWindowAttributes(d.conn, w).Reply()
		if err != nil || window.MapState != xproto.MapStateViewable || !window.OverrideRedirect {
			continue
		}
		// Window managers keep one of their own on top, out of sight.
		if _, onScreen := d.extent(w); onScreen {
			return true
		}
	}
	return err != nil
}

// isGame needs signs of a game, and none of a locker. When in doubt, keys are withheld.
func (d *lockDetector) isGame(w xproto.Window) bool {
	title := d.property(w, xproto.AtomWmName)
	if title == nil || lockerNames.Match(title) || x11.SameClient(d.conn, w, d.windowManager()) {
		return false
	}
	pid, err := x11.Owner(d.conn, w)
	return err == nil && !mayBeLocker(pid)
}

// extent reports whether a window takes the clicks of a whole monitor, and whether it takes any.
func (d *lockDetector) extent(w xproto.Window) (covers, onScreen bool) {
	shaped := shape.GetRectangles(d.conn, w, shape.SkInput)
	place, gone := x11.Locate(d.conn, d.root, w)
	input, err := shaped.Reply()
	if err != nil || gone != nil {
		return false, false
	}
	for _, monitor := range d.monitors() {
		for _, r := range input.Rectangles {
			part := x11.Rect(r.X, r.Y, r.Width, r.Height).Add(place.Area.Min)
			covers, onScreen = covers || monitor.In(part), onScreen || monitor.Overlaps(part)
		}
	}
	return covers, onScreen
}

func (d *lockDetector) monitors() (areas []image.Rectangle) {
	if reply, err := randr.GetMonitors(d.conn, d.root, true).Reply(); err == nil {
		for _, m := range reply.Monitors {
			areas = append(areas, x11.Rect(m.X, m.Y, m.Width, m.Height))
		}
	}
	if len(areas) == 0 {
		whole, _ := x11.Locate(d.conn, d.root, d.root) // a server that has gone shows nothing
		areas = append(areas, whole.Area)
	}
	return areas
}

// isFrame is for window managers, such as i3, whose frames are override-redirect.
func (d *lockDetector) isFrame(w xproto.Window) bool {
	tree, err := xproto.QueryTree(d.conn, w).Reply()
	return err == nil && slices.ContainsFunc(tree.Children, func(child xproto.Window) bool { return d.property(child, d.wmState) != nil })
}

// windowManager is one of its windows, or zero.
func (d *lockDetector) windowManager() xproto.Window {
	if value := d.property(d.root, d.wmCheck); len(value) >= 4 {
		return xproto.Window(xgb.Get32(value))
	}
	return 0
}

// property returns the first 256 bytes of one, or nil.
func (d *lockDetector) property(w xproto.Window, name xproto.Atom) []byte {
	return x11.Property(d.conn, w, name, 256)
}
