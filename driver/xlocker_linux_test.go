package driver

import (
	"errors"
	"fmt"
	"image"
	"os"
	"os/exec"
	"testing"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/composite"
	"github.com/jezek/xgb/shape"
	"github.com/jezek/xgb/xproto"

	"github.com/passpad/passpad/gamepad"
	"github.com/passpad/passpad/internal/rig"
	"github.com/passpad/passpad/internal/x11"
)

var wholeDisplay = image.Rect(0, 0, 320, 240)

// unmanaged maps an override-redirect window on top.
func (w window) unmanaged(r image.Rectangle, class uint16) xproto.Window {
	id, err := xproto.NewWindowId(w.conn)
	must(w.t, err)
	xproto.CreateWindow(w.conn, 0, id, w.root, int16(r.Min.X), int16(r.Min.Y), uint16(r.Dx()), uint16(r.Dy()), 0, class, 0, xproto.CwOverrideRedirect, []uint32{1})
	must(w.t, xproto.MapWindowChecked(w.conn, id).Check())
	return id
}

func (w window) setProperty(id xproto.Window, name string, value uint32) {
	atom, err := xproto.InternAtom(w.conn, false, uint16(len(name)), name).Reply()
	must(w.t, err)
	word := make([]byte, 4)
	xgb.Put32(word, value)
	must(w.t, xproto.ChangePropertyChecked(w.conn, xproto.PropModeReplace, id, atom.Atom, xproto.AtomCardinal, 32, 1, word).Check())
}

func (w window) enable(extension string) {
	_, err := x11.Enable(w.conn, extension)
	must(w.t, err)
}

func (w window) titled(id xproto.Window, title string) xproto.Window {
	must(w.t, xproto.ChangePropertyChecked(w.conn, xproto.PropModeReplace, id, xproto.AtomWmName, xproto.AtomString, 8, uint32(len(title)), []byte(title)).Check())
	return id
}

// grab takes the keyboard and the pointer.
func (w window) grab(id xproto.Window) {
	const async = xproto.GrabModeAsync
	keyboard, err := xproto.GrabKeyboard(w.conn, false, id, 0, async, async).Reply()
	must(w.t, err)
	pointer, err := xproto.GrabPointer(w.conn, false, id, xproto.EventMaskButtonPress, async, async, 0, 0, 0).Reply()
	must(w.t, err)
	if keyboard.Status != xproto.GrabStatusSuccess || pointer.Status != xproto.GrabStatusSuccess {
		w.t.Fatal("a grab was refused")
	}
}

// presses counts the presses of keys and buttons since it was last called.
func (w window) presses() (presses int) {
	for _, event := range eventsOf[xgb.Event](w) {
		switch event.(type) {
		case xproto.KeyPressEvent, xproto.ButtonPressEvent:
			presses++
		}
	}
	return presses
}

type deviceOpener func(t *testing.T, display string, game xproto.Window) (Keyboard, Mouse)

var everySource = map[string]deviceOpener{
	"desktop": func(t *testing.T, display string, _ xproto.Window) (Keyboard, Mouse) {
		t.Helper()
		return openKeyboard(t, display), openMouse(t, display)
	},
	"screen": func(t *testing.T, display string, _ xproto.Window) (Keyboard, Mouse) {
		t.Helper()
		return openScreen(t, display, wholeDisplay)
	},
	"window": func(t *testing.T, display string, game xproto.Window) (Keyboard, Mouse) {
		t.Helper()
		keyboard, err := OpenWindowKeyboard(display, Target{uint64(game), os.Getpid()})
		must(t, err)
		mouse, err := OpenWindowMouse(display, Target{uint64(game), os.Getpid()})
		must(t, err)
		return keyboard, mouse
	},
}

func openScreen(t *testing.T, display string, area image.Rectangle) (Keyboard, Mouse) {
	t.Helper()
	keyboard, err := OpenScreenKeyboard(display, func() image.Rectangle { return area })
	must(t, err)
	mouse, err := OpenScreenMouse(display, func() image.Rectangle { return area })
	must(t, err)
	return keyboard, mouse
}

// typeAndClick presses one key and one button, at a place, and closes the devices.
func typeAndClick(t *testing.T, keyboard Keyboard, mouse Mouse, at image.Point) {
	t.Helper()
	for _, err := range []error{keyboard.SetKey(keyW, true), keyboard.Close(), mouse.MoveTo(at), mouse.SetButton(gamepad.MouseLeft, true), mouse.Close()} {
		if !errors.Is(err, errLocked) {
			must(t, err)
		}
	}
}

const visible, invisible = xproto.WindowClassInputOutput, xproto.WindowClassInputOnly

func TestALockerThatIsUpBeforeSharingGetsNothing(t *testing.T) {
	t.Parallel()
	for name, lock := range map[string]func(locker window, game xproto.Window){
		"a cover, as slock": func(locker window, _ xproto.Window) {
			locker.unmanaged(wholeDisplay, visible)
			locker.grab(locker.root)
		},
		"a cover with a type and the focus, as a desktop's": func(locker window, _ xproto.Window) {
			cover := locker.unmanaged(wholeDisplay, visible)
			locker.setProperty(cover, "_NET_WM_WINDOW_TYPE", 1)
			locker.focus(cover)
			locker.grab(cover)
		},
		"a cover with a locker's title, as i3lock": func(locker window, _ xproto.Window) {
			locker.grab(locker.titled(locker.unmanaged(wholeDisplay, visible), "i3lock"))
		},
		"a cover under a newer game": func(locker window, game xproto.Window) {
			locker.grab(locker.unmanaged(wholeDisplay, visible))
			xproto.ConfigureWindow(locker.conn, game, xproto.ConfigWindowStackMode, []uint32{xproto.StackModeAbove})
		},
		"no cover, as xtrlock": func(locker window, _ xproto.Window) {
			locker.grab(locker.unmanaged(image.Rect(0, 0, 1, 1), invisible))
		},
		"the window manager's overlay, as GNOME's": func(locker window, _ xproto.Window) {
			locker.setProperty(locker.root, "_NET_SUPPORTING_WM_CHECK", uint32(locker.unmanaged(image.Rect(-9, -9, -8, -8), invisible)))
			locker.enable("Composite")
			overlay, err := composite.GetOverlayWindow(locker.conn, locker.root).Reply()
			must(t, err)
			locker.grab(overlay.OverlayWin)
		},
	} {
		t.Run(name, func(t *testing.T) {
			display := displayWithoutRepeat(t)
			w, locker := connect(t, display), connect(t, display)
			game := w.child(image.Rect(100, 100, 200, 200))
			lock(locker, game)
			before := *locker.pointer()
			for source, open := range everySource {
				keyboard, mouse := open(t, display, game)
				typeAndClick(t, keyboard, mouse, image.Pt(110, 110))
				if presses := locker.presses(); presses > 0 || locker.pointer().RootX != before.RootX {
					t.Errorf("with the %s shared, the locker got %d presses, and the pointer is at x %d", source, presses, locker.pointer().RootX)
				}
			}
		})
	}
}

func TestAGameThatGrabsTheKeyboardStillGetsKeys(t *testing.T) {
	t.Parallel()
	for name, beside := range map[string]func(w, other window, game xproto.Window){
		"nothing":      func(window, window, xproto.Window) {},
		"its own menu": func(w, _ window, _ xproto.Window) { w.unmanaged(image.Rect(0, 0, 50, 50), visible) },
		"a notification": func(_, other window, _ xproto.Window) {
			other.setProperty(other.unmanaged(image.Rect(0, 0, 50, 50), visible), "_NET_WM_WINDOW_TYPE", 1)
		},
		"a see-through overlay": func(_, other window, _ xproto.Window) {
			other.enable("SHAPE")
			must(t, shape.RectanglesChecked(other.conn, shape.SoSet, shape.SkInput, 0, other.unmanaged(wholeDisplay, visible), 0, 0, nil).Check())
		},
		"the window manager's hot corner": func(_, other window, _ xproto.Window) {
			other.setProperty(other.root, "_NET_SUPPORTING_WM_CHECK", uint32(other.unmanaged(image.Rect(0, 0, 1, 1), invisible)))
		},
		"an override-redirect frame, as i3's": func(w, other window, game xproto.Window) {
			other.setProperty(game, "WM_STATE", 1)
			must(t, xproto.ReparentWindowChecked(other.conn, game, other.unmanaged(wholeDisplay, visible), 100, 100).Check())
			w.focus(game)
		},
	} {
		t.Run(name, func(t *testing.T) {
			display := displayWithoutRepeat(t)
			w := connect(t, display)
			game := w.child(image.Rect(100, 100, 200, 200))
			beside(w, connect(t, display), game)
			w.grab(game)
			wantPressesFromEverySource(t, display, w, game)
		})
	}
}

func wantPressesFromEverySource(t *testing.T, display string, w window, game xproto.Window) {
	t.Helper()
	for source, open := range everySource {
		keyboard, mouse := open(t, display, game)
		if typeAndClick(t, keyboard, mouse, image.Pt(110, 110)); w.presses() != 2 {
			t.Errorf("with the %s shared, the game missed a press", source)
		}
	}
}

func TestALockLetsGoOfAHeldKeyAndItsEndLetsKeysThrough(t *testing.T) {
	t.Parallel()
	display := displayWithoutRepeat(t)
	w, locker, held := connect(t, display), connect(t, display), watchKeys(t, display)
	w.child(image.Rect(100, 100, 200, 200))
	keyboard := openKeyboard(t, display)
	setKeys(t, keyboard, true, keyW)
	rig.Await(t, "the key", func() bool { return len(held()) == 1 })

	cover := locker.unmanaged(wholeDisplay, visible)
	locker.grab(cover)
	rig.Await(t, "its release, which ends its repeats", func() bool { return len(held()) == 0 })

	if err := keyboard.SetKey(keyW, false); !errors.Is(err, errLocked) {
		t.Errorf("the streamer is told %v", err)
	}

	must(t, xproto.DestroyWindowChecked(locker.conn, cover).Check())
	_ = keyboard.SetKey(keyUp, true) // which finds the lock gone
	rig.Await(t, "another key", func() bool { return len(held()) == 1 })
	setKeys(t, keyboard, false, keyUp)
}

func TestAGameThatGoesFullscreenTheOldWayIsNoLocker(t *testing.T) {
	t.Parallel()
	display := displayWithoutRepeat(t)
	w := connect(t, display)
	game := w.titled(w.unmanaged(wholeDisplay, visible), "Quake")
	w.grab(game)
	wantPressesFromEverySource(t, display, w, game)
}

func TestALockerIsKnownByItsProcess(t *testing.T) {
	t.Parallel()
	for name, want := range map[string]bool{"quake": false, "xsecurelock": true, "/usr/libexec/xscreensaver-gfx": true} {
		program := exec.Command("sleep", "60")
		program.Args[0] = name
		must(t, program.Start())
		rig.Await(t, "its start", func() bool {
			command, _ := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", program.Process.Pid))
			return len(command) > 0
		})
		if mayBeLocker(program.Process.Pid) != want {
			t.Errorf("%s may be a locker: %v", name, !want)
		}
		_, _ = program.Process.Kill(), program.Wait()
	}
	if !mayBeLocker(0) {
		t.Error("a program on another machine was trusted")
	}
}
