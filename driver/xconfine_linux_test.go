package driver

import (
	"image"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"

	"github.com/passpad/passpad/gamepad"
	"github.com/passpad/passpad/internal/rig"
)

// child opens a window on top, and gives it the focus.
func (w window) child(r image.Rectangle) xproto.Window {
	id, err := xproto.NewWindowId(w.conn)
	must(w.t, err)
	xproto.CreateWindow(w.conn, 0, id, w.root, int16(r.Min.X), int16(r.Min.Y), uint16(r.Dx()), uint16(r.Dy()), 0, xproto.WindowClassInputOutput, 0,
		xproto.CwEventMask, []uint32{xproto.EventMaskKeyPress | xproto.EventMaskButtonPress})
	xproto.MapWindow(w.conn, id)
	w.focus(id)
	return id
}

func (w window) focus(id xproto.Window) {
	must(w.t, xproto.SetInputFocusChecked(w.conn, xproto.InputFocusNone, id, 0).Check())
}

// slowScope reads the server's events late, as on a busy machine.
type slowScope struct{ scope }

func (s slowScope) handleEvent(event xgb.Event) {
	time.Sleep(50 * time.Millisecond)
	s.scope.handleEvent(event)
}

func TestWindowKeyboard(t *testing.T) {
	t.Parallel()
	display := rig.Display(t, 320, 240)
	w := openWindow(t, display)
	editor, game := w.child(image.Rect(0, 0, 50, 50)), w.child(image.Rect(100, 100, 200, 200))
	target := Target{uint64(game), os.Getpid()}
	open := func() Keyboard {
		keyboard, err := OpenWindowKeyboard(display, target)
		must(t, err)
		return keyboard
	}
	arrives := func(what string, keyboard Keyboard, keys []gamepad.Key, want ...gamepad.Key) {
		t.Helper()
		for _, key := range keys {
			must(t, keyboard.SetKey(key, true))
		}
		must(t, keyboard.Close())
		var got []gamepad.Key
		for _, e := range eventsOf[xproto.KeyPressEvent](w) {
			got = append(got, gamepad.Key(e.Detail-keycodeOffset))
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: keys %v arrived, want %v", what, got, want)
		}
	}
	letter := []gamepad.Key{codeA}
	arrives("shortcuts", open(), []gamepad.Key{leftSuperKey, printKey, leftAltKey, tabKey, f1Key + 3, codeA, leftCtrlKey, codeP}, leftAltKey, codeA, leftCtrlKey)
	arrives("Shift-Tab", open(), []gamepad.Key{leftShiftKey, tabKey}, leftShiftKey)
	w.focus(editor)
	arrives("out of focus", open(), letter)
	w.focus(game)

	// By the time that a second X server has repeated a key many times, this one would have, for a window or a screen.
	held, onScreen := open(), openKeyboard(t, display)
	must(t, held.SetKey(codeB, true))
	rig.Await(t, "the first key", func() bool { return len(eventsOf[xproto.KeyPressEvent](w)) > 0 })
	must(t, onScreen.SetKey(codeA, true))
	otherDisplay := rig.Display(t, 320, 240)
	other, repeats := openWindow(t, otherDisplay), 0
	other.fakeKey(xproto.KeyPress, codeB)
	rig.Await(t, "repeats", func() bool { repeats += len(eventsOf[xproto.KeyPressEvent](other)); return repeats > 5 })
	must(t, onScreen.Close())
	arrives("a held key", held, nil, codeA)

	locked, err := openXDevice(display, "keyboard", xproto.KeyPress, xproto.KeyRelease, func(conn *xgb.Conn, root xproto.Window) (scope, error) {
		scope, err := target.scope(conn, root)
		return slowScope{scope}, err
	})
	must(t, err)
	must(t, (&xKeyboard{xDevice: locked}).SetKey(codeB, true))
	rig.Await(t, "a first key", func() bool { return len(eventsOf[xproto.KeyPressEvent](w)) > 0 })
	grab, err := xproto.GrabKeyboard(w.conn, false, editor, 0, xproto.GrabModeAsync, xproto.GrabModeAsync).Reply()
	if err != nil || grab.Status != xproto.GrabStatusSuccess {
		t.Fatalf("no grab: %v, %v", grab, err)
	}
	arrives("under another window's grab", &xKeyboard{xDevice: locked}, letter)
	must(t, xproto.UngrabKeyboardChecked(w.conn, 0).Check())

	target.PID++
	arrives("with the ID in other hands", open(), letter)
}

func TestWindowMouse(t *testing.T) {
	t.Parallel()
	display := rig.Display(t, 320, 240)
	w := openWindow(t, display)
	game := w.child(image.Rect(100, 100, 200, 200))
	cover := w.child(image.Rect(140, 140, 160, 160))
	w.focus(game)
	click := func(to, by, want image.Point, lands bool) {
		t.Helper()
		mouse, err := OpenWindowMouse(display, Target{uint64(game), os.Getpid()})
		must(t, err)
		must(t, mouse.MoveTo(to))
		must(t, mouse.MoveBy(by))
		must(t, mouse.SetButton(gamepad.MouseLeft, true))
		must(t, mouse.Close())
		at, clicks := w.pointer(), eventsOf[xproto.ButtonPressEvent](w)
		if got := image.Pt(int(at.RootX), int(at.RootY)); got != want || (len(clicks) > 0) != lands {
			t.Errorf("to %v and by %v: the pointer is at %v, with clicks %v", to, by, got, clicks)
		}
	}
	click(image.Pt(110, 120), image.Pt(5, -5), image.Pt(115, 115), true)
	click(image.Pt(0, 300), image.Point{}, image.Pt(100, 199), true)
	click(image.Pt(190, 110), image.Pt(30, -5000), image.Pt(199, 100), true)
	click(image.Pt(150, 150), image.Point{}, image.Pt(150, 150), false)
	w.focus(cover)
	click(image.Pt(110, 110), image.Pt(1, 1), image.Pt(150, 150), false)
}
