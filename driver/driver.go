// Package driver makes the virtual devices through which guests reach a game.
//
// A pad is a uinput device on Linux (the files pad* and uinput*), and a ViGEmBus controller on Windows (internal/padbus and
// internal/vigem). Each has a goroutine that reports the game's rumble, which Close waits for.
//
// A keyboard or a mouse queues its events for a goroutine of its own, which checks each just before it injects it:
//
//	X11 (the files x*):          xKeyboard or xMouse -> xDevice's queue -> xTypist -> confinement -> scope -> XTest
//	Wayland (the files remote*): Remote's queue -> remoteTypist -> remoteGuard -> Injector, which is the portal or uinput
//
// On Windows, package sendinput checks and injects on the caller's goroutine. Everywhere, a press is dropped if the session is
// locked or it would land outside what is shared, and a release always passes.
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

// SystemPad is a [Pad] that other programs on this machine may see, a browser among them.
type SystemPad interface {
	Pad
	// InSystem reports whether they do now.
	InSystem() bool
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

// Typist is a [Keyboard] that also repeats keys, sets the lock keys and types text, within the same limits as it presses
// keys. All of this package's keyboards are typists.
type Typist interface {
	Keyboard
	// RepeatKey repeats a held key once. No key repeats by itself, except on Wayland, where this does nothing.
	RepeatKey(gamepad.Key) error
	// SetLock turns Caps Lock or Num Lock on or off.
	SetLock(key gamepad.Key, on bool) error
	// RestoreLocks undoes SetLock, and the presses of those two keys. So does Close.
	RestoreLocks() error
	// PressChar presses what types the first character of a text, whatever the layout, and may set a lock for that. It
	// presses nothing unless all of the text can be typed. "\n", "\b" and "\x1b" are Enter, Backspace and Escape.
	// It calls done once, perhaps from another goroutine or before it returns. done must not block.
	PressChar(text []rune, done func(error))
	// ReleaseChar releases what PressChar pressed. So does Close.
	ReleaseChar() error
}

// Switched is a [Keyboard] that passes from one window or screen to another.
type Switched interface {
	// Source changes each time that it does.
	Source() int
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
