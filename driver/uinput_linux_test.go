//go:build uinput

package driver

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"sync"
	"testing"

	"github.com/passpad/passpad/gamepad"
	"github.com/passpad/passpad/haptics"
	"github.com/passpad/passpad/internal/rig"
	"github.com/passpad/passpad/internal/rig/sdl"
)

// heldPad is a pad as its guest has it.
type heldPad struct {
	Pad
	t *testing.T

	mu   sync.Mutex
	felt []Feedback
}

func (h *heldPad) feel(f Feedback) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.felt = append(h.felt, f)
}

func (h *heldPad) history() []Feedback {
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.Clone(h.felt)
}

func (h *heldPad) latest() Feedback {
	felt := h.history()
	return felt[len(felt)-1]
}

func (h *heldPad) await(want haptics.Motors) {
	h.t.Helper()
	rig.Await(h.t, fmt.Sprintf("motors at %+v", want), func() bool { return h.latest().Motors == want })
}

func plug(t *testing.T, seat int) *heldPad {
	t.Helper()
	pads, err := OpenPads()
	if err != nil {
		t.Fatal(err)
	}
	pad := &heldPad{t: t}
	if pad.Pad, err = pads.Plug(seat, pad.feel); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = pad.Close() })
	return pad
}

func show(t *testing.T, pad Pad, seen *sdl.Pad, state gamepad.State) {
	t.Helper()
	if err := pad.Apply(state); err != nil {
		t.Fatal(err)
	}
	seen.Await(state)
}

func TestUinputGameReadsEveryControl(t *testing.T) {
	game := sdl.Start(t)
	pad := plug(t, 1)
	seen := game.AwaitPads(1)[0]
	if seen.Vendor != 0x045e || seen.Product != 0x028e {
		t.Errorf("the game sees %04x:%04x", seen.Vendor, seen.Product)
	}
	seen.Await(gamepad.State{})

	show(t, pad, seen, gamepad.State{LT: 60, RT: 200, LX: 5000, LY: 12000, RX: -19000, RY: -26000})
	show(t, pad, seen, gamepad.State{LT: 255, LX: 32767, LY: -32768, RX: -32768, RY: 32767})
	for button := gamepad.Up; button != 0; button <<= 1 {
		if button != 0x0800 { // XInput leaves this bit unused.
			show(t, pad, seen, gamepad.State{Buttons: button})
		}
	}
	show(t, pad, seen, gamepad.State{Buttons: gamepad.Up | gamepad.Right | gamepad.A})
	for _, small := range []int16{3277, 983, 328, 329, 1, 0, -1} {
		show(t, pad, seen, gamepad.State{LT: 1, LX: small, LY: small, RX: -small, RY: -small})
	}

	if err := pad.Close(); err != nil {
		t.Fatal(err)
	}
	if _, err := os.Stat(seen.Path); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("%s is still there after Close: %v", seen.Path, err)
	}
	game.AwaitPads(0)
}

// SDL ignores a device's dead zone unless asked, but other readers obey it.
func TestUinputDeclaresNoDeadZone(t *testing.T) {
	game := sdl.Start(t)
	plug(t, 1)
	device, err := os.Open(game.AwaitPads(1)[0].Path)
	if err != nil {
		t.Fatal(err)
	}
	defer device.Close()
	const getAxisInfo = 0x80184540 // EVIOCGABS(0)
	for _, axis := range padAxes {
		var info struct{ Value, Low, High, Fuzz, Flat, Resolution int32 }
		if err := ioctlPointer(int(device.Fd()), getAxisInfo+uintptr(axis.code), &info); err != nil {
			t.Fatal(err)
		}
		if info.High == 0 || info.Fuzz != 0 || info.Flat != 0 {
			t.Errorf("axis %d is %+v", axis.code, info)
		}
	}
}

func TestUinputPlayerNumbersFollowTheGamesOrder(t *testing.T) {
	game := sdl.Start(t)
	// The first stands for the streamer's own: another maker plugged it, and it has no seat here.
	pads := []*heldPad{plug(t, 9), plug(t, 1), plug(t, 2), plug(t, 3), plug(t, 4)}
	first := pads[0].latest().Player // above 1 on a machine with real pads
	if first < 1 {
		t.Fatalf("the first pad is player %d", first)
	}
	for i, seen := range game.AwaitPads(len(pads)) {
		show(t, pads[i], seen, gamepad.State{LT: uint8(50 + 40*i)})
		if got := pads[i].latest().Player; got != first+i {
			t.Errorf("pad %d is player %d, want %d", i, got, first+i)
		}
	}
	must(t, pads[0].Close())
	for i, pad := range pads[1:] {
		rig.Await(t, "the others to move up", func() bool { return pad.latest().Player == first+i })
	}
}

func TestUinputPadsStayApart(t *testing.T) {
	game := sdl.Start(t)
	first := plug(t, 1)
	game.AwaitPads(1)
	second := plug(t, 2)
	seen := game.AwaitPads(2)

	show(t, first, seen[0], gamepad.State{Buttons: gamepad.A})
	show(t, second, seen[1], gamepad.State{Buttons: gamepad.B})
	seen[0].Await(gamepad.State{Buttons: gamepad.A})

	if err := first.Close(); err != nil {
		t.Fatal(err)
	}
	show(t, second, game.AwaitPads(1)[0], gamepad.State{Buttons: gamepad.Y})
}
