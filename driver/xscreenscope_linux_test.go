package driver

import (
	"errors"
	"image"
	"testing"

	"github.com/passpad/passpad/gamepad"
)

var leftMonitor, rightMonitor = image.Rect(0, 0, 160, 240), image.Rect(160, 0, 320, 240)

func TestThePointerStaysOnTheSharedMonitor(t *testing.T) {
	t.Parallel()
	display := displayWithoutRepeat(t)
	w := openWindow(t, display)
	for by, want := range map[image.Point]image.Point{{-3000, 0}: {160, 100}, {-41, 5}: {160, 105}, {-10, -3000}: {190, 0}} {
		keyboard, mouse := openScreen(t, display, rightMonitor)
		must(t, errors.Join(keyboard.Close(), mouse.MoveTo(image.Pt(200, 100)), mouse.MoveBy(by), mouse.Close()))
		if at := w.pointer(); image.Pt(int(at.RootX), int(at.RootY)) != want {
			t.Errorf("a move by %v ended at %d,%d", by, at.RootX, at.RootY)
		}
	}
}

func TestAnotherMonitorGetsNoKeyOrClick(t *testing.T) {
	t.Parallel()
	display := displayWithoutRepeat(t)
	w, streamer := openWindow(t, display), openMouse(t, display)
	game, _ := w.child(rightMonitor), w.child(leftMonitor)
	must(t, errors.Join(streamer.MoveTo(image.Pt(50, 50)), streamer.Close()))
	keyboard, mouse := openScreen(t, display, rightMonitor)
	must(t, errors.Join(keyboard.SetKey(keyW, true), keyboard.Close(), mouse.SetButton(gamepad.MouseLeft, true), mouse.Scroll(image.Pt(0, 1)), mouse.Close()))
	if presses := w.presses(); presses > 0 {
		t.Errorf("the other monitor got %d presses", presses)
	}

	w.focus(game)
	for area, want := range map[image.Rectangle]int{rightMonitor: 2, {}: 0} {
		keyboard, mouse = openScreen(t, display, area)
		typeAndClick(t, keyboard, mouse, image.Pt(200, 100))
		if presses := w.presses(); presses != want {
			t.Errorf("with %v showing, the game got %d presses", area, presses)
		}
	}
}
