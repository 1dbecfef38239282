package driver

import (
	"errors"
	"image"
	"slices"
	"testing"

	"github.com/jezek/xgb/xproto"

	"github.com/jezek/xgb"

	"github.com/passpad/passpad/gamepad"
	"github.com/passpad/passpad/internal/rig"
)

const enterKey gamepad.Key = 28

func TestACombinationThatAnotherProgramHasGrabbedIsWithheld(t *testing.T) {
	t.Parallel()
	const async = xproto.GrabModeAsync
	altEnter := combination{code: byte(enterKey + keycodeOffset), modifiers: xproto.ModMask1}
	core := func(other window, on xproto.Window) {
		must(t, xproto.GrabKeyChecked(other.conn, false, on, altEnter.modifiers, xproto.Keycode(altEnter.code), async, async).Check())
	}
	for name, bind := range map[string]func(other window, game xproto.Window){
		"on the root":   func(other window, _ xproto.Window) { core(other, other.root) },
		"on the window": func(other window, game xproto.Window) { core(other, game) },
		"by XInput": func(other window, _ xproto.Window) {
			answer := other.conn.NewCookie(true, true)
			other.conn.NewRequest(newBindings(other.conn).xinputGrab(other.root, altEnter), answer)
			if reply, err := answer.Reply(); err != nil || xgb.Get16(reply[8:]) > 0 {
				t.Fatalf("the grab was refused: %v", err)
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			display := displayWithoutRepeat(t)
			w, other := connect(t, display), connect(t, display)
			game := w.child(wholeDisplay)
			bind(other, game)
			keyboard, mouse := everySource["window"](t, display, game)
			setKeys(t, keyboard, true, leftAltKey, enterKey, keyW)
			held := watchKeys(t, display)
			rig.Await(t, "W", func() bool { return slices.Contains(held(), int(keyW)+keycodeOffset) })
			if slices.Contains(held(), int(altEnter.code)) {
				t.Error("Alt+Enter was pressed")
			}
			setKeys(t, keyboard, false, leftAltKey, enterKey, keyW)
			setKeys(t, keyboard, true, enterKey)
			must(t, errors.Join(keyboard.Close(), mouse.Close()))
			if got := w.presses(); got != 3 {
				t.Errorf("of Alt, Alt+W and a plain Enter, the game got %d", got)
			}
		})
	}
}

func TestAKeyThatTheGameItselfHasGrabbedArrives(t *testing.T) {
	t.Parallel()
	const async = xproto.GrabModeAsync
	display := displayWithoutRepeat(t)
	w := connect(t, display)
	game := w.child(wholeDisplay)
	must(t, xproto.GrabKeyChecked(w.conn, true, game, xproto.ModMaskAny, xproto.Keycode(keyW+keycodeOffset), async, async).Check())
	keyboard, mouse := everySource["window"](t, display, game)
	if typeAndClick(t, keyboard, mouse, image.Pt(110, 110)); w.presses() != 2 {
		t.Error("the game missed a press")
	}
}

func TestAskingLeavesNoGrabBehind(t *testing.T) {
	t.Parallel()
	display := displayWithoutRepeat(t)
	first, second := connect(t, display), connect(t, display)
	for _, c := range []combination{{code: 40}, {code: 8, button: true}} {
		for _, w := range []window{first, second} {
			if newBindings(w.conn).ask(w.root, c)() {
				t.Errorf("%+v is taken", c)
			}
			w.pointer()
		}
	}
}

func TestAButtonThatIsBoundIsWithheldButNotOneThatRaisesTheWindow(t *testing.T) {
	t.Parallel()
	const back, async = 8, xproto.GrabModeAsync
	display := displayWithoutRepeat(t)
	w, other := connect(t, display), connect(t, display)
	game := w.child(wholeDisplay)
	click := func(on xproto.Window, grabbed byte, button gamepad.MouseButton) (taken int) {
		must(t, xproto.GrabButtonChecked(other.conn, false, on, xproto.EventMaskButtonPress, async, async, 0, 0, grabbed, xproto.ModMaskAny).Check())
		keyboard, mouse := everySource["window"](t, display, game)
		must(t, errors.Join(keyboard.Close(), mouse.SetButton(button, true), mouse.Close()))
		return other.presses()
	}
	if click(other.root, back, gamepad.MouseBack) > 0 {
		t.Error("a hotkey daemon got its button")
	}
	if click(game, xproto.ButtonIndexAny, gamepad.MouseRight) == 0 {
		t.Error("a window manager, which hands every click on, got none")
	}
}
