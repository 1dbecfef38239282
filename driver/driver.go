// Package driver makes the virtual devices through which guests reach a game.
package driver

import (
	"image"

	"github.com/passpad/passpad/gamepad"
	"github.com/passpad/passpad/haptics"
)

// Pads makes virtual controllers.
type Pads interface {
	// Plug connects a neutral pad for a seat, counted from 1. Until the pad's Close returns, feedback is
	// called whenever the game's side of it changes. It does not block, and may be called from any
	// goroutine, from within Plug and Apply too.
	Plug(seat int, feedback func(Feedback)) (Pad, error)
}

// Pad is one virtual controller. It belongs to one goroutine at a time.
type Pad interface {
	// Apply takes the whole state, never a difference.
	Apply(gamepad.State) error
	// Close releases every control, then unplugs.
	Close() error
}

// Feedback is what a game asks of a pad. It holds until the next one.
type Feedback struct {
	Motors haptics.Motors
	// Player is the number that the game knows the pad by, from 1; 0 if the driver cannot tell.
	Player int
}

// Keyboard presses keys on the host. It belongs to one goroutine at a time.
type Keyboard interface {
	SetKey(key gamepad.Key, down bool) error
	// Close releases every key that is still down.
	Close() error
}

// Mouse moves the host's pointer. It belongs to one goroutine at a time.
type Mouse interface {
	// MoveTo takes desktop pixels, and MoveBy the counts of a relative device.
	MoveTo(image.Point) error
	MoveBy(image.Point) error
	SetButton(button gamepad.MouseButton, down bool) error
	// Scroll takes whole notches; right and down are positive.
	Scroll(image.Point) error
	// Close releases every button that is still down.
	Close() error
}

// Target is one window of one process.
type Target struct {
	Window uint64
	PID    int
}
