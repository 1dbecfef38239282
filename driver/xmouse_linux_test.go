package driver

import (
	"errors"
	"image"
	"slices"
	"syscall"
	"testing"

	"github.com/jezek/xgb/xproto"

	"github.com/passpad/passpad/gamepad"
	"github.com/passpad/passpad/internal/rig"
)

func openMouse(t *testing.T, display string) Mouse {
	t.Helper()
	mouse, err := OpenMouse(display)
	must(t, err)
	t.Cleanup(func() { _ = mouse.Close() })
	return mouse
}

func TestMouseMovesClicksAndScrolls(t *testing.T) {
	t.Parallel()
	display := rig.Display(t, 640, 480)
	game, mouse := openWindow(t, display), openMouse(t, display)
	click := func(button gamepad.MouseButton) error {
		return errors.Join(mouse.SetButton(button, true), mouse.SetButton(button, false))
	}
	must(t, errors.Join(
		mouse.MoveTo(image.Pt(100, 200)), click(gamepad.MouseLeft),
		mouse.MoveBy(image.Pt(300, -150)), click(gamepad.MouseRight), // far enough for acceleration to show
		mouse.MoveTo(image.Pt(1<<16, -1<<16+9)), click(gamepad.MouseMiddle),
		mouse.MoveTo(image.Pt(5, 6)), click(gamepad.MouseBack), click(gamepad.MouseForward),
		mouse.Scroll(image.Pt(1, -2)), mouse.Scroll(image.Pt(-1, 1)),
		mouse.SetButton(gamepad.MouseLeft, true), mouse.SetButton(gamepad.MouseLeft, true),
	))
	rig.Await(t, "the left button alone", func() bool { return game.pointer().Mask == xproto.ButtonMask1 })
	if mouse.SetButton(0, true) == nil || mouse.SetButton(gamepad.MouseForward+1, true) == nil {
		t.Error("an unknown button was taken")
	}
	must(t, mouse.Close())
	if held := game.pointer().Mask; held != 0 {
		t.Errorf("buttons %#x are down after Close", held)
	}

	type press struct{ button, x, y int }
	var got []press
	for _, e := range eventsOf[xproto.ButtonPressEvent](game) {
		got = append(got, press{int(e.Detail), int(e.RootX), int(e.RootY)})
	}
	want := []press{{1, 100, 200}, {3, 400, 50}, {2, 639, 0}}
	for _, button := range []int{8, 9, 4, 4, 7, 5, 6, 1} {
		want = append(want, press{button, 5, 6})
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestGameThatPutsThePointerBackTurnsAsFarAsTheGuestMoves(t *testing.T) {
	t.Parallel()
	display := rig.Display(t, 640, 480)
	game, mouse := openWindow(t, display), openMouse(t, display)
	centre := image.Pt(320, 240)
	putBack := func() {
		must(t, xproto.WarpPointerChecked(game.conn, xproto.WindowNone, game.root, 0, 0, 0, 0, int16(centre.X), int16(centre.Y)).Check())
	}
	turn := func(aim image.Point) (by image.Point) {
		must(t, mouse.MoveTo(aim))
		rig.Await(t, "the move", func() bool {
			at := game.pointer()
			by = image.Pt(int(at.RootX), int(at.RootY)).Sub(centre)
			return by != image.Point{}
		})
		putBack()
		return by
	}
	putBack()
	turn(image.Pt(400, 100))
	var turned image.Point
	for step := 1; step <= 20; step++ {
		turned = turned.Add(turn(image.Pt(400+5*step, 100-step)))
	}
	if turned != image.Pt(100, -20) {
		t.Errorf("the game turned by %v", turned)
	}
}

func TestStalledXServerLeavesNoButtonDown(t *testing.T) {
	t.Parallel()
	display, server := rig.XServer(t, "Xvfb", "-screen", "0", "64x64x24")
	game, mouse := openWindow(t, display), openMouse(t, display)
	must(t, mouse.SetButton(gamepad.MouseRight, true))
	rig.Await(t, "the press", func() bool { return game.pointer().Mask == xproto.ButtonMask3 })
	must(t, server.Signal(syscall.SIGSTOP))
	if err := mouse.Scroll(image.Pt(0, 1<<30)); !errors.Is(err, errDisplayStalled) {
		t.Errorf("Scroll: %v", err)
	}
	released := mouse.SetButton(gamepad.MouseRight, false)
	must(t, errors.Join(released, server.Signal(syscall.SIGCONT)))
	rig.Await(t, "every release", func() bool { return game.pointer().Mask == 0 })
}
