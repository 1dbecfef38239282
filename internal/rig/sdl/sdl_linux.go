//go:build uinput

package sdl

// #cgo pkg-config: sdl2
// #include <SDL.h>
import "C"

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/passpad/passpad/gamepad"
	"github.com/passpad/passpad/haptics"
	"github.com/passpad/passpad/internal/rig"
)

var buttons = map[C.SDL_GameControllerButton]gamepad.Buttons{
	C.SDL_CONTROLLER_BUTTON_A:             gamepad.A,
	C.SDL_CONTROLLER_BUTTON_B:             gamepad.B,
	C.SDL_CONTROLLER_BUTTON_X:             gamepad.X,
	C.SDL_CONTROLLER_BUTTON_Y:             gamepad.Y,
	C.SDL_CONTROLLER_BUTTON_BACK:          gamepad.Back,
	C.SDL_CONTROLLER_BUTTON_GUIDE:         gamepad.Guide,
	C.SDL_CONTROLLER_BUTTON_START:         gamepad.Start,
	C.SDL_CONTROLLER_BUTTON_LEFTSTICK:     gamepad.LS,
	C.SDL_CONTROLLER_BUTTON_RIGHTSTICK:    gamepad.RS,
	C.SDL_CONTROLLER_BUTTON_LEFTSHOULDER:  gamepad.LB,
	C.SDL_CONTROLLER_BUTTON_RIGHTSHOULDER: gamepad.RB,
	C.SDL_CONTROLLER_BUTTON_DPAD_UP:       gamepad.Up,
	C.SDL_CONTROLLER_BUTTON_DPAD_DOWN:     gamepad.Down,
	C.SDL_CONTROLLER_BUTTON_DPAD_LEFT:     gamepad.Left,
	C.SDL_CONTROLLER_BUTTON_DPAD_RIGHT:    gamepad.Right,
}

// Game stands for a running game. It and its pads belong to the test's goroutine.
type Game struct {
	t    testing.TB
	pads []*Pad
}

// Start runs SDL until the test ends. It skips the test, by the rule of [rig.Skip], without access to uinput.
func Start(t testing.TB) *Game {
	t.Helper()
	uinput, err := os.OpenFile("/dev/uinput", os.O_RDWR, 0)
	if err != nil {
		rig.Skip(t, "this test needs /dev/uinput; run it under scripts/with-uinput: "+err.Error())
	}
	t.Cleanup(func() { _ = uinput.Close() })
	// Packages are tested side by side, and would see each other's pads.
	if err := unix.Flock(int(uinput.Fd()), unix.LOCK_EX); err != nil {
		t.Fatal(err)
	}
	t.Setenv("SDL_JOYSTICK_DISABLE_UDEV", "1") // The emulated machine has no udev to announce pads.
	t.Setenv("SDL_JOYSTICK_HIDAPI", "0")
	t.Setenv("SDL_NO_SIGNAL_HANDLERS", "1")
	if C.SDL_Init(C.SDL_INIT_GAMECONTROLLER) != 0 {
		t.Fatalf("start SDL: %s", lastError())
	}
	t.Cleanup(func() { C.SDL_Quit() })
	return &Game{t: t}
}

// Pads returns the virtual pads that are plugged now, in the order that the game found them.
func (g *Game) Pads() []*Pad {
	C.SDL_GameControllerUpdate()
	g.pads = slices.DeleteFunc(g.pads, func(p *Pad) bool { return C.SDL_GameControllerGetAttached(p.controller) == C.SDL_FALSE })
	for i := range C.SDL_NumJoysticks() {
		path := C.GoString(C.SDL_JoystickPathForIndex(i))
		if C.SDL_GameControllerFromInstanceID(C.SDL_JoystickGetDeviceInstanceID(i)) != nil || !isVirtual(path) {
			continue
		}
		if controller := C.SDL_GameControllerOpen(i); controller != nil {
			g.pads = append(g.pads, &Pad{
				Vendor:     uint16(C.SDL_GameControllerGetVendor(controller)),
				Product:    uint16(C.SDL_GameControllerGetProduct(controller)),
				Path:       path,
				t:          g.t,
				controller: controller,
			})
		}
	}
	return slices.Clone(g.pads)
}

// AwaitPads waits until exactly count virtual pads are plugged, and returns them.
func (g *Game) AwaitPads(count int) []*Pad {
	g.t.Helper()
	var pads []*Pad
	rig.Await(g.t, fmt.Sprintf("SDL to see %d pads", count), func() bool {
		pads = g.Pads()
		return len(pads) == count
	})
	return pads
}

// Pad is a controller that the game has opened.
type Pad struct {
	Vendor, Product uint16
	// Path is its evdev file.
	Path string

	t          testing.TB
	controller *C.SDL_GameController
}

// State is what the game reads now, turned back into XInput's terms. Full down is -32768, so -32767 never shows.
// SDL hides an axis's moves until it has once moved by more than 409.
func (p *Pad) State() gamepad.State {
	C.SDL_GameControllerUpdate()
	axis := func(a C.SDL_GameControllerAxis) int16 { return int16(C.SDL_GameControllerGetAxis(p.controller, a)) }
	state := gamepad.State{
		LT: trigger(axis(C.SDL_CONTROLLER_AXIS_TRIGGERLEFT)),
		RT: trigger(axis(C.SDL_CONTROLLER_AXIS_TRIGGERRIGHT)),
		LX: axis(C.SDL_CONTROLLER_AXIS_LEFTX),
		LY: upward(axis(C.SDL_CONTROLLER_AXIS_LEFTY)),
		RX: axis(C.SDL_CONTROLLER_AXIS_RIGHTX),
		RY: upward(axis(C.SDL_CONTROLLER_AXIS_RIGHTY)),
	}
	for theirs, ours := range buttons {
		if C.SDL_GameControllerGetButton(p.controller, theirs) != 0 {
			state.Buttons |= ours
		}
	}
	return state
}

// Await waits until the game reads exactly want, and fails the test if it never does.
func (p *Pad) Await(want gamepad.State) {
	p.t.Helper()
	var got gamepad.State
	defer func() {
		if got != want {
			p.t.Logf("SDL last read %+v", got)
		}
	}()
	rig.Await(p.t, fmt.Sprintf("SDL to read %+v", want), func() bool {
		got = p.State()
		return got == want
	})
}

// Rumble asks for rumble as a game does. SDL ends it only during a call that reads pads, such as [Pad.State].
func (p *Pad) Rumble(motors haptics.Motors, length time.Duration) error {
	if C.SDL_GameControllerRumble(p.controller, C.Uint16(motors.Strong), C.Uint16(motors.Weak), C.Uint32(length.Milliseconds())) != 0 {
		return fmt.Errorf("rumble through SDL: %s", lastError())
	}
	return nil
}

// isVirtual keeps a developer's own controllers out of the tests.
func isVirtual(devicePath string) bool {
	target, err := os.Readlink("/sys/class/input/" + filepath.Base(devicePath))
	return err == nil && strings.Contains(target, "/devices/virtual/input/")
}

func trigger(value int16) uint8 {
	return uint8(math.Round(float64(value) * math.MaxUint8 / math.MaxInt16))
}

func upward(down int16) int16 {
	switch down {
	case math.MinInt16:
		return math.MaxInt16
	case math.MaxInt16:
		return math.MinInt16
	}
	return -down
}

func lastError() string { return C.GoString(C.SDL_GetError()) }
