package driver

import (
	"errors"
	"image"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"
	"github.com/jezek/xgb/xtest"

	"github.com/passpad/passpad/gamepad"
	"github.com/passpad/passpad/internal/rig"
	"github.com/passpad/passpad/internal/typing"
)

// typistOn shares a window that has the focus, beside an editor.
func typistOn(t *testing.T, display string) (w window, editor xproto.Window, typist Typist) {
	t.Helper()
	w = openWindow(t, display)
	editor = w.child(image.Rect(0, 0, 50, 50))
	keyboard, err := OpenWindowKeyboard(display, Target{uint64(w.child(image.Rect(100, 100, 200, 200))), os.Getpid()})
	must(t, err)
	t.Cleanup(func() { _ = keyboard.Close() })
	return w, editor, keyboard.(Typist)
}

func typeChar(typist Typist, text string) error {
	done := make(chan error, 1)
	typist.PressChar([]rune(text), func(err error) { done <- err })
	return errors.Join(<-done, typist.ReleaseChar())
}

// read is what a program makes of the presses so far, in the layout's first group.
func (w window) read() (text string) {
	for _, press := range eventsOf[xproto.KeyPressEvent](w) {
		mapping, err := xproto.GetKeyboardMapping(w.conn, press.Detail, 1).Reply()
		must(w.t, err)
		switch symbol := mapping.Keysyms[press.State&xproto.ModMaskShift]; {
		case symbol == 0xff0d:
			text += "\n"
		case symbol>>8 == 0xff:
		case press.State&xproto.ModMaskLock != 0:
			text += strings.ToUpper(string(rune(symbol & 0xffffff)))
		default:
			text += string(rune(symbol & 0xffffff))
		}
	}
	return text
}

func (w window) capsLock() bool { return w.pointer().Mask&xproto.ModMaskLock != 0 }

// fakeKey stands for the streamer's own keyboard.
func (w window) fakeKey(kind byte, key gamepad.Key) {
	must(w.t, xtest.Init(w.conn))
	xEvent{kind: kind, detail: byte(key + keycodeOffset)}.fake(w.conn)
	w.pointer()
}

func TestTextArrivesAsWrittenInAnyLayout(t *testing.T) {
	rig.Need(t, "setxkbmap")
	// It has more characters that no key types than there are spare keycodes.
	const text = "Zany quiz, 100%: a@b ^~ Éé€ß привет, как дела? いろはにほへとちりぬるを 🎮\n"
	for _, layout := range []string{"us", "de", "fr", "ru"} {
		display := displayWithoutRepeat(t)
		w, _, typist := typistOn(t, display)
		if said, err := exec.Command("setxkbmap", "-display", display, layout).CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, said)
		}
		w.fakeKey(xproto.KeyPress, typing.CapsLock)
		w.fakeKey(xproto.KeyRelease, typing.CapsLock)
		before, err := (&xLayout{conn: w.conn}).read()
		must(t, err)

		var typed string
		for at := range text {
			must(t, typeChar(typist, text[at:]))
			typed += w.read()
		}
		must(t, typist.Close())
		after, err := (&xLayout{conn: w.conn}).read()
		must(t, err)
		if held := watchKeys(t, display)(); typed != text || !w.capsLock() || !reflect.DeepEqual(before, after) || len(held) > 0 {
			t.Errorf("%s: typed %q; Caps Lock is back: %t; the layout is back: %t; held: %v", layout, typed, w.capsLock(), reflect.DeepEqual(before, after), held)
		}
	}
}

func TestTextIsRefusedWhereAKeyWouldBeDroppedOrChanged(t *testing.T) {
	t.Parallel()
	w, editor, typist := typistOn(t, displayWithoutRepeat(t))
	setKeys(t, typist, true, keyW)
	must(t, typeChar(typist, "w"))
	setKeys(t, typist, true, leftCtrlKey)
	if err := typeChar(typist, "q"); !errors.Is(err, typing.ErrKeysHeld) {
		t.Errorf("with Ctrl held: %v", err)
	}
	setKeys(t, typist, false, leftCtrlKey, keyW)
	w.focus(editor)
	if err := typeChar(typist, "q"); !errors.Is(err, typing.ErrNoFocus) {
		t.Errorf("out of focus: %v", err)
	}
	if typed := w.read(); typed != "ww" {
		t.Errorf("typed %q", typed)
	}
}

func TestAKeyRepeatsWithNoReleaseAndOnlyIntoTheGame(t *testing.T) {
	t.Parallel()
	display := rig.Display(t, 320, 240)
	w, editor, typist := typistOn(t, display)
	setKeys(t, typist, true, keyShift, keyW)
	for _, key := range []gamepad.Key{keyW, keyShift, codeA, keyW} {
		must(t, typist.RepeatKey(key))
	}
	// This is refused, but only once all before it is done.
	_ = typeChar(typist, "a")
	if typed, held := w.read(), watchKeys(t, display)(); typed != "WWW" || len(held) != 2 {
		t.Errorf("typed %q, with %v held", typed, held)
	}
	w.focus(editor)
	must(t, errors.Join(typist.RepeatKey(keyW), typist.Close()))
	if typed := w.read(); typed != "" {
		t.Errorf("the editor got %q", typed)
	}
}

func TestLocksFollowTheGuestAndReturnToTheHosts(t *testing.T) {
	t.Parallel()
	w, editor, typist := typistOn(t, displayWithoutRepeat(t))
	tap := func(key gamepad.Key) {
		setKeys(t, typist, true, key)
		setKeys(t, typist, false, key)
	}
	must(t, typist.SetLock(typing.CapsLock, true))
	tap(codeA)
	must(t, typist.RestoreLocks())
	tap(codeB)
	tap(typing.CapsLock)
	tap(codeP)
	var typed string
	rig.Await(t, "three letters", func() bool { typed += w.read(); return len(typed) == 3 })
	if typed != "AbP" || !w.capsLock() {
		t.Errorf("typed %q, and Caps Lock is %t", typed, w.capsLock())
	}

	w.focus(editor)
	rig.Await(t, "the streamer's own Caps Lock", func() bool { return !w.capsLock() })
	must(t, typist.SetLock(typing.CapsLock, true))
	if _ = typeChar(typist, "a"); w.capsLock() {
		t.Error("a guest set Caps Lock in the editor")
	}
}

func TestRepeatsReachAProgramThatHasGrabbedTheKeyboard(t *testing.T) {
	t.Parallel()
	display := rig.Display(t, 320, 240)
	game, menu := openWindow(t, display), connect(t, display)
	holdW := func() {
		keyboard := openKeyboard(t, display).(Typist)
		setKeys(t, keyboard, true, keyW)
		must(t, errors.Join(keyboard.RepeatKey(keyW), keyboard.RepeatKey(keyW)))
		setKeys(t, keyboard, false, keyW)
		must(t, keyboard.Close())
	}
	focus := game.child(image.Rect(100, 100, 200, 200))
	game.grab(focus)
	menu.unmanaged(image.Rect(-100, -100, -99, -99), xproto.WindowClassInputOutput) // as a window manager has
	holdW()
	if got := game.strokes(keyW); got != "vvv^" {
		t.Errorf("a game that has the keyboard got %q", got)
	}

	xproto.UngrabPointer(game.conn, xproto.TimeCurrentTime)
	must(t, xproto.UngrabKeyboardChecked(game.conn, xproto.TimeCurrentTime).Check())
	list := menu.unmanaged(image.Rect(0, 0, 50, 50), xproto.WindowClassInputOutput)
	menu.setProperty(list, "_NET_WM_WINDOW_TYPE", 1)
	menu.grab(list)
	holdW()
	if got, stray := menu.strokes(keyW), game.strokes(keyW); got != "v^v^v^" || stray != "" {
		t.Errorf("another program's menu got %q, and the game %q", got, stray)
	}
}

// strokes spells a key's presses and releases so far, as "v" and "^".
func (w window) strokes(key gamepad.Key) (spelt string) {
	for _, event := range eventsOf[xgb.Event](w) {
		if press, ok := event.(xproto.KeyPressEvent); ok && gamepad.Key(press.Detail) == key+keycodeOffset {
			spelt += "v"
		} else if release, ok := event.(xproto.KeyReleaseEvent); ok && gamepad.Key(release.Detail) == key+keycodeOffset {
			spelt += "^"
		}
	}
	return spelt
}

func TestRepeatsReachXterm(t *testing.T) {
	rig.Need(t, "xterm")
	t.Parallel()
	display, typed := rig.Display(t, 320, 240), filepath.Join(t.TempDir(), "typed")
	// With no window manager, the focus is where the pointer is.
	xterm := exec.Command("xterm", "-display", display, "-geometry", "80x24+0+0", "-e", "sh", "-c", `exec cat >"$0"`, typed)
	must(t, xterm.Start())
	t.Cleanup(func() { _, _ = xterm.Process.Kill(), xterm.Wait() })
	keyboard := openKeyboard(t, display).(Typist)
	text := func() string { all, _ := os.ReadFile(typed); return string(all) }
	rig.Await(t, "xterm to take keys", func() bool { return typeChar(keyboard, "\n") == nil && text() != "" })

	setKeys(t, keyboard, true, keyW)
	must(t, errors.Join(keyboard.RepeatKey(keyW), keyboard.RepeatKey(keyW)))
	setKeys(t, keyboard, false, keyW)
	must(t, typeChar(keyboard, "\n"))
	rig.Await(t, "the line", func() bool { return strings.Contains(text(), "w\n") })
	if got := strings.TrimSpace(text()); got != "www" {
		t.Errorf("xterm got %q", got)
	}
	if w := connect(t, display); !autoRepeats(w.conn, byte(keyW+keycodeOffset)) {
		t.Error("the streamer's own W no longer repeats")
	}
}
