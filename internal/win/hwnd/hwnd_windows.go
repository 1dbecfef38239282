// Package hwnd asks Windows about another program's window, for both capture and input: where it is, whose it is, and which
// pop-ups are its own. A window that has closed gives zero values.
package hwnd

import (
	"image"
	"iter"
	"unsafe"

	"golang.org/x/sys/windows"
)

const (
	previousWindow, ownerWindow = 3, 4
	style, extendedStyle        = ^uintptr(15), ^uintptr(19)
	toolWindow                  = 0x80
	ancestorRoot                = 2

	// maxWindows ends a walk through windows, which has no end if they keep changing places.
	maxWindows = 10_000
)

var (
	user32          = windows.NewLazySystemDLL("user32.dll")
	clientToScreen  = user32.NewProc("ClientToScreen")
	findWindow      = user32.NewProc("FindWindowExW")
	getAncestor     = user32.NewProc("GetAncestor")
	getClientRect   = user32.NewProc("GetClientRect")
	getWindow       = user32.NewProc("GetWindow")
	getWindowLong   = user32.NewProc("GetWindowLongW")
	getWindowRect   = user32.NewProc("GetWindowRect")
	isChild         = user32.NewProc("IsChild")
	windowFromPoint = user32.NewProc("WindowFromPoint")
)

//go:uintptrescapes
func call(proc *windows.LazyProc, w windows.HWND, args ...uintptr) uintptr {
	result, _, _ := proc.Call(append([]uintptr{uintptr(w)}, args...)...)
	return result
}

// Bounds is all of a window on the desktop, with its frame and any invisible borders.
func Bounds(w windows.HWND) image.Rectangle {
	var r windows.Rect
	call(getWindowRect, w, uintptr(unsafe.Pointer(&r)))
	return image.Rect(int(r.Left), int(r.Top), int(r.Right), int(r.Bottom))
}

// Contents is a window's place on the desktop, without the frame and the title bar.
func Contents(w windows.HWND) image.Rectangle {
	var client windows.Rect
	var corner struct{ x, y int32 }
	call(getClientRect, w, uintptr(unsafe.Pointer(&client)))
	call(clientToScreen, w, uintptr(unsafe.Pointer(&corner)))
	return image.Rect(0, 0, int(client.Right), int(client.Bottom)).Add(image.Pt(int(corner.x), int(corner.y)))
}

// At returns the top-level window that shows at a point of the desktop.
func At(p image.Point) windows.HWND {
	found, _, _ := windowFromPoint.Call(uintptr(uint32(p.X)) | uintptr(uint32(p.Y))<<32) // a POINT goes by value, in one register
	return windows.HWND(call(getAncestor, windows.HWND(found), ancestorRoot))
}

// Owner is the window that a dialog or a pop-up belongs to.
func Owner(w windows.HWND) windows.HWND { return windows.HWND(call(getWindow, w, ownerWindow)) }

// IsTool is true of a palette, a tooltip or a menu, which the taskbar leaves out.
func IsTool(w windows.HWND) bool { return call(getWindowLong, w, extendedStyle)&toolWindow != 0 }

// FromTheTop goes down through the top-level windows, and ends early if one closes meanwhile. EnumWindows would leave out the
// Start menu, notifications and Store apps.
func FromTheTop() iter.Seq[windows.HWND] { return children(0, nil) }

// children takes 0 for the desktop, and nil for any class.
func children(parent windows.HWND, class *uint16) iter.Seq[windows.HWND] {
	return func(yield func(windows.HWND) bool) {
		var child uintptr
		for range maxWindows {
			if child = call(findWindow, parent, child, uintptr(unsafe.Pointer(class)), 0); child == 0 || !yield(windows.HWND(child)) {
				return
			}
		}
	}
}

func classOf(w windows.HWND) string {
	var name [32]uint16
	_, _ = windows.GetClassName(w, &name[0], int32(len(name)))
	return windows.UTF16ToString(name[:])
}

func threadOf(w windows.HWND) uint32 {
	thread, _ := windows.GetWindowThreadProcessId(w, nil)
	return thread
}

func creatorOf(w windows.HWND) int {
	var pid uint32
	_, _ = windows.GetWindowThreadProcessId(w, &pid)
	return int(pid)
}
