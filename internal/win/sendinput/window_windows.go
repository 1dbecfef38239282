package sendinput

import (
	"errors"
	"image"
	"runtime"
	"unsafe"

	"golang.org/x/sys/windows"

	"github.com/passpad/passpad/gamepad"
	"github.com/passpad/passpad/internal/popup"
	"github.com/passpad/passpad/internal/win/hwnd"
)

const (
	vkShift, vkControl, vkAlt     = 0x10, 0x11, 0x12
	vkLeftWindows, vkRightWindows = 0x5b, 0x5c

	modAlt, modControl, modShift, modWindows = 1, 2, 4, 8
)

var (
	getAsyncKeyState = user32.NewProc("GetAsyncKeyState")
	getCursorPos     = user32.NewProc("GetCursorPos")
	setCursorPos     = user32.NewProc("SetCursorPos")
	registerHotKey   = user32.NewProc("RegisterHotKey")
	unregisterHotKey = user32.NewProc("UnregisterHotKey")
)

var errElevated = errors.New("the game runs as administrator, so Windows gives it no keys or mouse from passpad; " +
	"start the game as an ordinary user, or passpad as administrator too")

// NewWindowKeyboard returns a keyboard for one window of one process, less the keys that withheld picks.
func NewWindowKeyboard(handle uint64, pid int, withheld func(gamepad.Key, Modifiers) bool) (WindowKeyboard, error) {
	w := topWindow{handle: windows.HWND(handle), pid: uint32(pid)}
	return newWindowKeyboard(user{}, w, withheld), w.checkReach()
}

// NewWindowMouse returns a mouse for one window of one process.
func NewWindowMouse(handle uint64, pid int) (WindowMouse, error) {
	w := topWindow{handle: windows.HWND(handle), pid: uint32(pid)}
	return newWindowMouse(user{}, w), w.checkReach()
}

// IsDown reports whether anyone holds a virtual key.
func IsDown(virtualKey uint16) bool {
	state, _, _ := getAsyncKeyState.Call(uintptr(virtualKey))
	return int16(state) < 0
}

type point struct{ x, y int32 }

// topWindow has its process too, since Windows uses a closed window's handle again.
type topWindow struct {
	user
	handle windows.HWND
	pid    uint32
}

// checkReach explains what SendInput does not: input to a more privileged process vanishes without an error.
// A process that will not tell gets the benefit of the doubt.
func (w topWindow) checkReach() error {
	process, err := windows.OpenProcess(windows.PROCESS_QUERY_LIMITED_INFORMATION, false, w.pid)
	if err != nil {
		return nil
	}
	defer windows.Close(process)
	var token windows.Token
	if windows.OpenProcessToken(process, windows.TOKEN_QUERY, &token) != nil {
		return nil
	}
	defer token.Close()
	if token.IsElevated() && !windows.GetCurrentProcessToken().IsElevated() {
		return errElevated
	}
	return nil
}

func (w topWindow) inFront() bool {
	return hwnd.ProcessOf(w.handle) == int(w.pid) && windows.GetForegroundWindow() == w.handle
}

func (w topWindow) inMenu() bool { return hwnd.InOtherMenu(w.handle) }

func (w topWindow) popups() popup.List { return hwnd.Popups(w.handle, w.area()) }

func (w topWindow) area() image.Rectangle { return hwnd.Contents(w.handle) }

func (w topWindow) showsAt(p image.Point) bool {
	root := hwnd.At(p)
	if root == w.handle {
		return true
	}
	_, own := w.popups().Find(uint64(root))
	return own
}

func (user) pointer() image.Point {
	var at point
	_, _, _ = getCursorPos.Call(uintptr(unsafe.Pointer(&at)))
	return image.Pt(int(at.x), int(at.y))
}

func (user) warp(p image.Point) { _, _, _ = setCursorPos.Call(uintptr(p.X), uintptr(p.Y)) }

func (user) modifiers() Modifiers {
	return Modifiers{Ctrl: IsDown(vkControl), Alt: IsDown(vkAlt), Shift: IsDown(vkShift), Windows: IsDown(vkLeftWindows) || IsDown(vkRightWindows)}
}

// hotkey registers the combination for an instant: Windows lists none, but refuses one that is taken.
func (topWindow) hotkey(virtualKey uint16, held Modifiers) bool {
	var modifiers uintptr
	for bit, down := range map[uintptr]bool{modAlt: held.Alt, modControl: held.Ctrl, modShift: held.Shift, modWindows: held.Windows} {
		if down {
			modifiers |= bit
		}
	}
	runtime.LockOSThread() // only the thread that has it can give it back
	defer runtime.UnlockOSThread()
	const id = 1
	registered, _, err := registerHotKey.Call(0, id, modifiers, uintptr(virtualKey))
	if int32(registered) == 0 {
		return errors.Is(err, windows.ERROR_HOTKEY_ALREADY_REGISTERED)
	}
	_, _, _ = unregisterHotKey.Call(0, id)
	return false
}

// front is empty when no window is.
func (user) front() image.Rectangle { return hwnd.Bounds(windows.GetForegroundWindow()) }
