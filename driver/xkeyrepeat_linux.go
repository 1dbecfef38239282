package driver

import (
	"bytes"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"

	"github.com/passpad/passpad/gamepad"
	"github.com/passpad/passpad/internal/x11"
)

// fakeWithoutRepeat presses a key, and keeps the server from repeating it. It would do so into whichever window next has the
// focus, and while a guest's release is held up on the way. The server decides that at the press, so the streamer's setting is
// put back with no wait in between, in which passpad might be killed.
func fakeWithoutRepeat(conn *xgb.Conn, press xEvent) {
	if autoRepeats(conn, press.detail) {
		const what = xproto.KbKey | xproto.KbAutoRepeatMode
		xproto.ChangeKeyboardControl(conn, what, []uint32{uint32(press.detail), xproto.AutoRepeatModeOff})
		defer xproto.ChangeKeyboardControl(conn, what, []uint32{uint32(press.detail), xproto.AutoRepeatModeOn})
	}
	press.fake(conn)
}

// autoRepeats reports whether a key is one that repeats. A modifier does not, and a game may have turned repeats off.
func autoRepeats(conn *xgb.Conn, code byte) bool {
	settings, err := xproto.GetKeyboardControl(conn).Reply()
	return err == nil && settings.GlobalAutoRepeat == xproto.AutoRepeatModeOn && settings.AutoRepeats[code/8]&(1<<(code%8)) != 0
}

// repeat repeats a held key once. The server ignores a second press through XTest, and a release before it would break a
// game's hold, so the window that has the focus is sent a synthetic press. Where that cannot work, as in a menu, xterm or
// GTK 4, the key is released and pressed again.
func (t *xTypist) repeat(code byte, now time.Time) error {
	if _, down := t.releases[code]; !down {
		return nil
	}
	t.askTime()
	return t.guarded(now, func() error {
		state, err := xproto.QueryPointer(t.conn, t.root).Reply()
		if err != nil || !autoRepeats(t.conn, code) {
			return err
		}
		if t.scope.sharedWindow() != 0 && desktopShortcut(gamepad.Key(code-keycodeOffset), modifiersOf(state.Mask)) {
			return nil
		}
		window, mask := x11.KeyTarget(t.conn, t.root)
		if t.grabbedAway(code) || t.refusesSynthetic(window, mask) {
			inGrab := t.pressedInGrab[code]
			t.release(code)
			t.press(xEvent{kind: xproto.KeyPress, detail: code})
			t.pressedInGrab[code] = inGrab // a hotkey's grab was there before this press, but not before the first
		} else if window != xproto.WindowNone {
			press := xproto.KeyPressEvent{
				Detail: xproto.Keycode(code), Time: xproto.Timestamp(t.serverTime.Load()), State: state.Mask,
				Root: t.root, Event: window, RootX: state.RootX, RootY: state.RootY, SameScreen: true,
			}
			xproto.SendEvent(t.conn, false, window, mask, string(press.Bytes()))
		}
		return nil
	})
}

// grabbedAway reports whether a key may be going to a grab of another window than the focus. The server does not say whose a
// grab is. One that began with the press is a hotkey's, and one under a pop-up is that pop-up's. Any other is the game's own.
func (t *xTypist) grabbedAway(code byte) bool {
	if !t.lock.keyboardGrabbed() {
		return false
	}
	return !t.pressedInGrab[code] || t.lock.popupCoversFocus()
}

// refusesSynthetic remembers its last answer, since a key repeats many times into one window.
func (t *xTypist) refusesSynthetic(window xproto.Window, mask uint32) bool {
	if window != t.repeatedInto {
		t.repeatedInto, t.refuses = window, t.isXterm(window) || mask == 0 && t.usesGTK4(window)
	}
	return t.refuses
}

// isXterm goes by the window's class, which wrappers such as uxterm end alike.
func (t *xTypist) isXterm(window xproto.Window) bool {
	chain, _ := x11.Ancestry(t.conn, window) // a window that has gone is no xterm
	return slices.ContainsFunc(chain, func(w xproto.Window) bool {
		return bytes.HasSuffix(t.lock.property(w, xproto.AtomWmClass), []byte("XTerm\x00"))
	})
}

// usesGTK4 looks at the program, since its windows look like those of GTK 3, which does take synthetic keys.
func (t *xTypist) usesGTK4(window xproto.Window) bool {
	pid, err := x11.Owner(t.conn, window)
	if err != nil {
		return false
	}
	mapped, err := os.ReadFile(fmt.Sprintf("/proc/%d/maps", pid))
	return err == nil && bytes.Contains(mapped, []byte("/libgtk-4.so"))
}
