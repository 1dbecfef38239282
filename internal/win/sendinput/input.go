// Package sendinput is a keyboard and a mouse that work through Windows' SendInput.
//
// [Keyboard] and [Mouse] reach the whole desktop. The Screen and Window types wrap them, and drop what would land outside the
// shared source. Each event is sent before its call returns, on the caller's goroutine. Windows itself is behind the interfaces
// system and window, so the logic is tested anywhere.
package sendinput

import (
	"image"
	"unsafe"
)

// Mark is the extra information on every event, by which passpad knows its own. Raw Input keeps 32 bits of it.
const Mark = 0x70706164

// From winuser.h.
const (
	inputMouse, inputKeyboard = 0, 1

	keyExtended, keyUp, keyUnicode, keyScancode = 0x1, 0x2, 0x4, 0x8

	mouseMove                      = 0x1
	mouseLeftDown, mouseLeftUp     = 0x2, 0x4
	mouseRightDown, mouseRightUp   = 0x8, 0x10
	mouseMiddleDown, mouseMiddleUp = 0x20, 0x40
	mouseXDown, mouseXUp           = 0x80, 0x100
	mouseWheel, mouseSideWheel     = 0x800, 0x1000
	mouseVirtualDesk               = 0x4000
	mouseAbsolute                  = 0x8000

	xButton1, xButton2 = 1, 2
	wheelNotch         = 120
)

// system is the part of Windows that the devices use.
type system interface {
	send(input) error
	// virtualKey is what the layout of the window in front makes of a scancode.
	virtualKey(scancode) uint16
	// keyFor is where that layout has a character, plain or with Shift. It is 0 for neither.
	keyFor(rune) (code scancode, shift bool)
	// toggled says that a lock is on.
	toggled(virtualKey uint16) bool
	modifiers() Modifiers
	// desktop is the box around all monitors, in pixels.
	desktop() image.Rectangle
	// leftHanded says that Windows swaps the left and right buttons, injected ones too.
	leftHanded() bool
	// locked says that the session is.
	locked() bool
}

// input is INPUT. Its union is as large as a mouse's event.
type input struct {
	kind  uint32
	mouse mouseInput
}

type mouseInput struct {
	x, y, data int32
	flags      uint32
	_          uint32 // time
	extra      uintptr
}

type keyInput struct {
	virtual, scan uint16
	flags         uint32
	_             uint32 // time
	extra         uintptr
}

func (i *input) key() *keyInput { return (*keyInput)(unsafe.Pointer(&i.mouse)) }

func mouseEvent(event mouseInput) input {
	event.extra = Mark
	return input{kind: inputMouse, mouse: event}
}

func keyEvent(event keyInput) input {
	i := input{kind: inputKeyboard}
	event.extra = Mark
	*i.key() = event
	return i
}
