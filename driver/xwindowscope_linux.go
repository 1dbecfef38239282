package driver

import (
	"image"
	"slices"
	"sync/atomic"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"

	"github.com/passpad/passpad/gamepad"
	"github.com/passpad/passpad/internal/popup"
	"github.com/passpad/passpad/internal/x11"
)

// OpenWindowKeyboard is [OpenKeyboard] for one window. A key is dropped unless the window or its own menu has the focus at that
// moment, and so are desktop shortcuts and any combination that another program has grabbed.
func OpenWindowKeyboard(display string, target Target) (Keyboard, error) {
	return withoutHotkeys(openXKeyboard(display, target.scope))
}

// OpenWindowMouse is [OpenMouse] for one window. It works only while the window has the focus, keeps the pointer
// within it and its own menus, and drops a click that would land on anything else.
func OpenWindowMouse(display string, target Target) (Mouse, error) {
	return openXMouse(display, target.scope)
}

// windowScope is one window and its own pop-ups, while it has the focus.
type windowScope struct {
	conn         *xgb.Conn
	root, window xproto.Window
	pid          int
	bindings     bindings
	grabs        *grabWatch
	popups       *x11.Popups
	aim          popup.Aim
	// outside is where a guest's pointer last was on a menu past the window's edge.
	outside atomic.Pointer[pointerOutside]
}

type pointerOutside struct {
	menu     xproto.Window
	at, seen image.Point
}

func (t Target) scope(conn *xgb.Conn, root xproto.Window) (_ scope, err error) {
	if err := x11.EnableOwners(conn); err != nil {
		return nil, err
	}
	s := &windowScope{conn: conn, root: root, window: xproto.Window(t.Window), pid: t.PID, bindings: newBindings(conn)}
	if s.grabs, err = watchGrabs(conn, root, s.window); err != nil {
		return nil, err
	}
	s.popups, err = x11.NewPopups(conn, root, s.window)
	return s, err
}

func (s *windowScope) sharedWindow() xproto.Window { return s.window }

func (s *windowScope) handleEvent(event xgb.Event) {
	s.popups.Notice(event)
	s.grabs.handleEvent(event)
	// Left over another window, the pointer would give that the focus on some desktops, and no guest could take it back.
	// The server skips the warp if the streamer has moved the pointer since.
	if closed, ok := event.(xproto.UnmapNotifyEvent); ok {
		if p := s.outside.Load(); p != nil && p.menu == closed.Window && s.outside.CompareAndSwap(p, nil) {
			xproto.WarpPointer(s.conn, s.root, s.root, int16(p.at.X), int16(p.at.Y), 1, 1, int16(p.seen.X), int16(p.seen.Y))
		}
	}
}

// hasFocus lets the program take the keyboard only for a menu of this window.
func (s *windowScope) hasFocus() bool {
	owner, err := x11.Owner(s.conn, s.window)
	if err != nil || owner != s.pid || !s.within(x11.Focused(s.conn, s.root)) {
		return false
	}
	holder := s.grabs.heldBy()
	return holder == nobody || holder == sharedProgram && s.popups.List().HasMenu()
}

// within reports whether a window, given with those around it, is part of the shared one or of its pop-ups.
func (s *windowScope) within(chain []xproto.Window) bool {
	return slices.Contains(chain, s.window) || slices.ContainsFunc(chain, func(w xproto.Window) bool {
		_, own := s.popups.List().Find(uint64(w))
		return own
	})
}

func (s *windowScope) reaches(e xEvent) bool {
	if focused := s.hasFocus(); !focused || e.kind == xproto.KeyPress {
		return focused
	}
	return s.within(x11.UnderPointer(s.conn, s.root)) && !s.grabs.menuHasPointer(s.isAnothersMenu)
}

// isAnothersMenu passes over all of the program's while the window's own is open, since a toolkit opens one at a time.
func (s *windowScope) isAnothersMenu(w xproto.Window) bool {
	return (!x11.SameClient(s.conn, w, s.window) || !s.popups.List().HasMenu()) && s.popups.IsMenu(w)
}

func (s *windowScope) aimAtPopup(e xEvent, area image.Rectangle) (to image.Point, shifted bool) {
	open := s.popups.List()
	if !open.Shifted() {
		return to, false
	}
	if to = image.Pt(int(e.x), int(e.y)); e.detail == relative {
		pointer, err := xproto.QueryPointer(s.conn, s.root).Reply()
		if err != nil {
			return to, false
		}
		to = to.Add(open.Seen(image.Pt(int(pointer.RootX), int(pointer.RootY))))
	}
	seen := clamp(to, area)
	to = s.aim.At(open, seen)
	if menu, found := open.MenuSeenAt(seen); found && !to.In(area) {
		s.outside.Store(&pointerOutside{xproto.Window(menu.ID), to, seen})
	}
	return to, true
}

func (s *windowScope) pointerArea() image.Rectangle {
	if !s.hasFocus() {
		return image.Rectangle{}
	}
	geometry, _ := x11.Locate(s.conn, s.root, s.window) // a window that has gone has no area
	return geometry.Area
}

func (s *windowScope) press(e xEvent) (pressed bool) {
	// The server's own modifiers count the streamer's fingers and the layout's remapping too.
	asked := xproto.QueryPointer(s.conn, s.root)
	reaches := s.reaches(e)
	state, err := asked.Reply()
	if err != nil || !reaches {
		return false
	}
	held := modifiersOf(state.Mask)
	const allModifiers = 0xff
	pressing := combination{button: e.kind == xproto.ButtonPress, code: e.detail, modifiers: state.Mask & allModifiers}
	if !pressing.button {
		if pressed = !desktopShortcut(gamepad.Key(e.detail-keycodeOffset), held) && !s.keyBound(pressing); pressed {
			fakeWithoutRepeat(s.conn, e)
		}
		return pressed
	}
	// With Alt or Super, window managers take a click to move a window, and the wheel to change workspace.
	if held.alt || held.super || s.buttonBound(pressing) {
		return false
	}
	s.aim.Clicked(s.popups.List(), image.Pt(int(state.RootX), int(state.RootY)))
	e.fake(s.conn)
	return true
}

func (s *windowScope) keyBound(key combination) bool {
	return s.anyEnclosing(func(w xproto.Window) func() bool { return s.bindings.ask(w, key) })
}

// buttonBound passes over a window on which a plain click is grabbed too: that is a window manager, which raises the
// window and hands the click on.
func (s *windowScope) buttonBound(button combination) bool {
	const locks = xproto.ModMaskLock | xproto.ModMask2
	plain := combination{button: true, code: xproto.ButtonIndex1, modifiers: button.modifiers & locks}
	return button != plain && s.anyEnclosing(func(w xproto.Window) func() bool {
		taken, plainTaken := s.bindings.ask(w, button), s.bindings.ask(w, plain)
		return func() bool { return taken() && !plainTaken() }
	})
}

// anyEnclosing tries the windows whose grabs come before the shared one's events: itself, its frame and the root.
// The server does not say whose a grab is. One on the window itself is taken for the game's, if the game has any.
func (s *windowScope) anyEnclosing(ask func(xproto.Window) func() bool) bool {
	chain, err := x11.Ancestry(s.conn, s.window)
	if err != nil {
		return true
	}
	chain = append(chain, s.root)
	answers := make([]func() bool, len(chain))
	for i, w := range chain {
		answers[i] = ask(w)
	}
	for i, w := range chain {
		if answers[i]() && (w != s.window || !s.bindings.ownerBinds(w)) {
			return true
		}
	}
	return false
}

func modifiersOf(mask uint16) modifiers {
	return modifiers{
		ctrl: mask&xproto.ModMaskControl != 0, alt: mask&xproto.ModMask1 != 0,
		shift: mask&xproto.ModMaskShift != 0, super: mask&xproto.ModMask4 != 0,
	}
}
