package driver

import (
	"image"
	"os"
	"sync/atomic"
	"testing"

	"github.com/jezek/xgb/xproto"

	"github.com/passpad/passpad/gamepad"
	"github.com/passpad/passpad/internal/rig"
)

// menuDesk has a shared window, a second window of the same program, and another program.
type menuDesk struct {
	display      string
	game, other  window
	shared, twin xproto.Window
}

func newMenuDesk(t *testing.T) menuDesk {
	t.Parallel()
	d := menuDesk{display: rig.Display(t, 640, 480)}
	d.game, d.other = connect(t, d.display), connect(t, d.display)
	d.twin, d.shared = d.game.child(image.Rect(500, 0, 640, 100)), d.game.child(image.Rect(0, 0, 300, 300))
	return d
}

func (w window) menu(r image.Rectangle, owner xproto.Window) xproto.Window {
	return rig.Popup(w.t, w.conn, r, owner, "POPUP_MENU")
}

func (w window) grabKeyboard(id xproto.Window) {
	grab, err := xproto.GrabKeyboard(w.conn, false, id, 0, xproto.GrabModeAsync, xproto.GrabModeAsync).Reply()
	if err != nil || grab.Status != xproto.GrabStatusSuccess {
		w.t.Fatalf("no grab: %v, %v", grab, err)
	}
}

func TestKeysReachOnlyTheWindowsOwnMenu(t *testing.T) {
	area := image.Rect(50, 50, 150, 150)
	for name, c := range map[string]struct {
		open    func(menuDesk)
		arrives bool
	}{
		"its menu":               {func(d menuDesk) { d.game.grabKeyboard(d.game.menu(area, d.shared)) }, true},
		"its menu has the focus": {func(d menuDesk) { d.game.focus(d.game.menu(area, d.shared)) }, true},
		"another window's menu":  {func(d menuDesk) { d.game.grabKeyboard(d.game.menu(area, d.twin)) }, false},
		"another program's menu": {func(d menuDesk) { d.other.grabKeyboard(d.other.menu(area, d.shared)) }, false},
		"its tooltip, while another window has the keyboard": {func(d menuDesk) {
			rig.Popup(d.game.t, d.game.conn, area, d.shared, "TOOLTIP")
			d.game.grabKeyboard(d.twin)
		}, false},
		"its menu, while another program has the keyboard": {func(d menuDesk) {
			d.game.menu(area, d.shared)
			d.other.grabKeyboard(d.other.root)
		}, false},
		"its menu, and then another program's": {func(d menuDesk) {
			d.game.menu(area, d.shared)
			d.other.grabKeyboard(d.other.menu(area, 0))
		}, false},
	} {
		t.Run(name, func(t *testing.T) {
			d := newMenuDesk(t)
			keyboard, err := OpenWindowKeyboard(d.display, Target{uint64(d.shared), os.Getpid()})
			must(t, err)
			var blocked atomic.Bool
			OnBlocked(keyboard, func() { blocked.Store(true) })
			must(t, keyboard.SetKey(leftSuperKey, true)) // which is withheld, and not blocked
			must(t, keyboard.SetKey(codeB, true))
			rig.Await(t, "a first key", func() bool { return len(eventsOf[xproto.KeyPressEvent](d.game)) > 0 })
			c.open(d)
			_ = keyboard.SetKey(codeA, true)
			must(t, keyboard.Close())
			own, others := eventsOf[xproto.KeyPressEvent](d.game), eventsOf[xproto.KeyPressEvent](d.other)
			if (len(own) > 0) != c.arrives || len(others) > 0 || blocked.Load() == c.arrives {
				t.Errorf("the game got %v, and the other program %v; blocked: %v", own, others, blocked.Load())
			}
		})
	}
}

func TestClicksReachOnlyTheWindowsOwnMenuWhereGuestsSeeIt(t *testing.T) {
	d := newMenuDesk(t)
	own := d.game.menu(image.Rect(250, 280, 350, 380), d.shared) // seen from 200, 200
	d.game.menu(image.Rect(0, 0, 50, 50), d.twin)
	d.other.menu(image.Rect(100, 0, 150, 50), d.shared)
	click := func(to, by image.Point) (clicks []xproto.ButtonPressEvent) {
		t.Helper()
		mouse, err := OpenWindowMouse(d.display, Target{uint64(d.shared), os.Getpid()})
		must(t, err)
		var blocked atomic.Bool
		OnBlocked(mouse, func() { blocked.Store(true) })
		must(t, mouse.MoveTo(to))
		must(t, mouse.MoveBy(by))
		must(t, mouse.SetButton(gamepad.MouseLeft, true))
		must(t, mouse.Close())
		clicks = append(eventsOf[xproto.ButtonPressEvent](d.game), eventsOf[xproto.ButtonPressEvent](d.other)...)
		if blocked.Load() != (len(clicks) == 0) {
			t.Errorf("at %v: clicks %v, blocked %v", to, clicks, blocked.Load())
		}
		return clicks
	}
	if got := click(image.Pt(280, 290), image.Pt(5, -10)); len(got) != 1 || got[0].Event != own || got[0].EventX != 85 || got[0].EventY != 80 {
		t.Errorf("its own menu got %v", got)
	}
	for _, at := range []image.Point{{20, 20}, {120, 20}} {
		if got := click(at, image.Point{}); len(got) > 0 {
			t.Errorf("the menu at %v got %v", at, got)
		}
	}
}

func TestAClickOnTheWindowIsDroppedWhileAnotherMenuHasThePointer(t *testing.T) {
	t.Run("alone", func(t *testing.T) { clickWhileAnotherMenuHasThePointer(t, newMenuDesk(t)) })
	t.Run("beside its own", func(t *testing.T) {
		d := newMenuDesk(t)
		d.game.menu(image.Rect(0, 0, 50, 50), d.shared)
		clickWhileAnotherMenuHasThePointer(t, d)
	})
}

func clickWhileAnotherMenuHasThePointer(t *testing.T, d menuDesk) {
	mouse, err := OpenWindowMouse(d.display, Target{uint64(d.shared), os.Getpid()})
	must(t, err)
	menu := d.other.menu(image.Rect(100, 0, 150, 50), 0)
	const async = xproto.GrabModeAsync
	grab, err := xproto.GrabPointer(d.other.conn, false, menu, xproto.EventMaskButtonPress, async, async, 0, 0, 0).Reply()
	if err != nil || grab.Status != xproto.GrabStatusSuccess {
		t.Fatalf("no grab: %v, %v", grab, err)
	}
	var blocked atomic.Bool
	OnBlocked(mouse, func() { blocked.Store(true) })
	must(t, mouse.MoveTo(image.Pt(200, 200)))
	must(t, mouse.SetButton(gamepad.MouseLeft, true))
	rig.Await(t, "the click to be blocked", blocked.Load)
	must(t, xproto.UngrabPointerChecked(d.other.conn, 0).Check())
	must(t, mouse.SetButton(gamepad.MouseRight, true))
	must(t, mouse.Close())
	if own, others := eventsOf[xproto.ButtonPressEvent](d.game), eventsOf[xproto.ButtonPressEvent](d.other); len(own) != 1 || len(others) > 0 {
		t.Errorf("the game got %v, and the other program %v", own, others)
	}
}

func TestThePointerComesBackFromAMenuThatClosesPastTheWindowsEdge(t *testing.T) {
	d := newMenuDesk(t)
	menu := d.game.menu(image.Rect(250, 280, 350, 380), d.shared) // seen from 200, 200
	mouse, err := OpenWindowMouse(d.display, Target{uint64(d.shared), os.Getpid()})
	must(t, err)
	isAt := func(x, y int16) func() bool {
		return func() bool { at := d.game.pointer(); return at.RootX == x && at.RootY == y }
	}
	must(t, mouse.MoveTo(image.Pt(280, 290)))
	rig.Await(t, "the pointer on the menu", isAt(330, 370))
	must(t, xproto.DestroyWindowChecked(d.game.conn, menu).Check())
	rig.Await(t, "the pointer where guests saw it", isAt(280, 290))
	must(t, mouse.Close())
}
