package driver

import (
	"errors"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"testing"
	"unicode"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"
	"go.uber.org/goleak"

	"github.com/passpad/passpad/gamepad"
	"github.com/passpad/passpad/internal/rig"
)

const (
	keyW     gamepad.Key = 17
	codeA    gamepad.Key = 30
	codeB    gamepad.Key = 48
	codeP    gamepad.Key = 25
	keyShift gamepad.Key = 42
	keyUp    gamepad.Key = 103
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// watchKeys returns a function that lists the X keycodes that are down.
func watchKeys(t *testing.T, display string) func() []int {
	t.Helper()
	conn, err := xgb.NewConnDisplay(display)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(conn.Close)
	return func() (down []int) {
		keymap, err := xproto.QueryKeymap(conn).Reply()
		if err != nil {
			t.Fatal(err)
		}
		for code := range 256 {
			if keymap.Keys[code/8]>>(code%8)&1 == 1 {
				down = append(down, code)
			}
		}
		return down
	}
}

func openKeyboard(t *testing.T, display string) Keyboard {
	t.Helper()
	keyboard, err := OpenKeyboard(display)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = keyboard.Close() })
	return keyboard
}

func setKeys(t *testing.T, keyboard Keyboard, down bool, keys ...gamepad.Key) {
	t.Helper()
	for _, key := range keys {
		if err := keyboard.SetKey(key, down); err != nil {
			t.Fatal(err)
		}
	}
}

func TestKeysReachXAndCloseReleasesThem(t *testing.T) {
	display := rig.Display(t, 64, 64)
	t.Setenv("DISPLAY", display)
	held, keyboard := watchKeys(t, display), openKeyboard(t, "")

	setKeys(t, keyboard, true, keyW, keyShift, keyUp)
	rig.Await(t, "three keys", func() bool { return slices.Equal(held(), []int{25, 50, 111}) })
	setKeys(t, keyboard, false, keyShift)
	rig.Await(t, "two keys", func() bool { return slices.Equal(held(), []int{25, 111}) })

	for _, key := range []gamepad.Key{0, 248, 256 + keyW} {
		if keyboard.SetKey(key, true) == nil {
			t.Errorf("key %d was taken", key)
		}
	}
	if err := keyboard.Close(); err != nil {
		t.Fatal(err)
	}
	if down := held(); len(down) != 0 {
		t.Errorf("keycodes %v are down after Close", down)
	}
	if keyboard.SetKey(keyW, true) == nil {
		t.Error("a key was taken after Close")
	}
}

func TestHostsLayoutGivesTheLetters(t *testing.T) {
	t.Parallel()
	const keyQ, keyY, keyZ, keySemicolon, keyAltGr = 16, 21, 44, 39, 100
	display := displayWithoutRepeat(t)
	game, keyboard := openWindow(t, display), openKeyboard(t, display)
	rig.Need(t, "setxkbmap")
	if said, err := exec.Command("setxkbmap", "-display", display, "de").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, said)
	}
	for _, chord := range [][]gamepad.Key{{keyY}, {keyZ}, {keySemicolon}, {keyAltGr, keyQ}, {keyQ}} {
		setKeys(t, keyboard, true, chord...)
		setKeys(t, keyboard, false, chord...)
	}
	must(t, keyboard.Close())

	var typed string
	for _, press := range eventsOf[xproto.KeyPressEvent](game) {
		mapping, err := xproto.GetKeyboardMapping(game.conn, press.Detail, 1).Reply()
		must(t, err)
		symbol := mapping.Keysyms[0]
		if press.State&xproto.ModMask5 != 0 { // AltGr
			symbol = mapping.Keysyms[4]
		}
		if symbol <= unicode.MaxLatin1 {
			typed += string(rune(symbol))
		}
	}
	if typed != "zyö@q" {
		t.Errorf("typed %q", typed)
	}
}

func TestDeadXServerIsReportedAndItsSuccessorGetsKeys(t *testing.T) {
	t.Parallel()
	display, stop, start := rig.RestartableDisplay(t, 64, 64)
	keyboard := openKeyboard(t, display)
	setKeys(t, keyboard, true, keyW)
	stop()
	rig.Await(t, "an error", func() bool { return errors.Is(keyboard.SetKey(keyW, true), errDisplayLost) })
	_, _ = keyboard.SetKey(keyShift, true), keyboard.SetKey(keyW, false)

	start()
	held := watchKeys(t, display)
	rig.Await(t, "the keyboard's return", func() bool { return keyboard.SetKey(keyW, true) == nil })
	rig.Await(t, "W alone", func() bool { return slices.Equal(held(), []int{int(keyW) + keycodeOffset}) })

	stop()
	if err := keyboard.Close(); err != nil {
		t.Errorf("Close: %v", err)
	}
}

func TestStalledXServerBlocksNobodyAndNoKeySticks(t *testing.T) {
	t.Parallel()
	display, server := rig.XServer(t, "Xvfb", "-screen", "0", "64x64x24")
	held, keyboard := watchKeys(t, display), openKeyboard(t, display)
	setKeys(t, keyboard, true, keyShift, keyUp)
	rig.Await(t, "two keys", func() bool { return len(held()) == 2 })
	if err := server.Signal(syscall.SIGSTOP); err != nil {
		t.Fatal(err)
	}

	var err error
	for err == nil {
		err = keyboard.SetKey(keyW, true)
		setKeys(t, keyboard, false, keyW)
	}
	if !errors.Is(err, errDisplayStalled) {
		t.Errorf("SetKey: %v", err)
	}
	setKeys(t, keyboard, false, keyShift)
	if err := keyboard.Close(); !errors.Is(err, errDisplayStalled) {
		t.Errorf("Close: %v", err)
	}

	if err := server.Signal(syscall.SIGCONT); err != nil {
		t.Fatal(err)
	}
	rig.Await(t, "every release", func() bool { return len(held()) == 0 })
}

func TestOpeningKeyboardOrMouseNamesTheAdvice(t *testing.T) {
	t.Setenv("DISPLAY", "")
	withoutXTest, _ := rig.XServer(t, "Xvfb", "-screen", "0", "64x64x24", "-extension", "XTEST")
	for display, advice := range map[string]string{"": "set DISPLAY", "nonsense": "check DISPLAY", withoutXTest: "enable its XTEST"} {
		if _, err := OpenKeyboard(display); err == nil || !strings.Contains(err.Error(), advice) {
			t.Errorf("keyboard on display %q: got %v", display, err)
		}
		if _, err := OpenMouse(display); err == nil || !strings.Contains(err.Error(), advice) {
			t.Errorf("mouse on display %q: got %v", display, err)
		}
	}
}
