package gdi

import (
	"image"
	"slices"
	"unsafe"

	"golang.org/x/sys/windows"

	"github.com/passpad/passpad/capture/internal/grab"
	"github.com/passpad/passpad/internal/win/hwnd"
)

// maxTitle is how much of a title is read, in UTF-16 units.
const maxTitle = 1024

// Window is a window's handle. Once it has closed, its methods return zero values.
type Window uintptr

// Windows lists the top-level windows that a user would call windows: no tooltips, menus or the desktop itself. They
// are in the order of their handles.
func Windows() (list []Window) {
	handles := enumerate(func() { _ = windows.EnumWindows(gather, nil) })
	for frame := range hwnd.StoreFrames() {
		handles = append(handles, uintptr(frame))
	}
	slices.Sort(handles)
	for _, handle := range slices.Compact(handles) {
		w := Window(handle)
		if !windows.IsWindowVisible(w.handle()) || w.handle() == windows.GetShellWindow() || w.cloaked()&^cloakedByShell != 0 {
			continue
		}
		if !hwnd.IsTool(w.handle()) && (w.Title() != "" || w.Focused()) {
			list = append(list, w)
		}
	}
	return list
}

func (w Window) handle() windows.HWND { return windows.HWND(w) }

// cloaked is not 0 for a window that is visible in name only, such as one on another virtual desktop.
func (w Window) cloaked() (by uint32) {
	_ = windows.DwmGetWindowAttribute(w.handle(), windows.DWMWA_CLOAKED, unsafe.Pointer(&by), uint32(unsafe.Sizeof(by)))
	return by
}

// Title never waits for the window's program.
func (w Window) Title() string {
	var text [maxTitle]uint16
	call(getWindowText, uintptr(w), uintptr(unsafe.Pointer(&text)), maxTitle)
	return windows.UTF16ToString(text[:])
}

// PID is the process whose contents it shows.
func (w Window) PID() int { return hwnd.ProcessOf(w.handle()) }

// Focused reports whether it takes the keyboard.
func (w Window) Focused() bool { return Foreground() == w }

// Foreground is the window that takes the keyboard.
func Foreground() Window { return Window(windows.GetForegroundWindow()) }

// Raise restores it and makes it the foreground window, and reports whether Windows agreed. It never waits for its program.
func (w Window) Raise() bool {
	if succeeds(isIconic, uintptr(w)) {
		call(showWindowAsync, uintptr(w), windows.SW_RESTORE)
	}
	// Only the program behind the latest input may change the foreground, so this one sends an event that does nothing.
	call(mouseEvent, 0, 0, 0, 0, 0)
	return succeeds(setForegroundWindow, uintptr(w))
}

// Owned reports whether it belongs to another window that is on show, as a dialog does.
func (w Window) Owned() bool {
	owner := hwnd.Owner(w.handle())
	return owner != 0 && windows.IsWindowVisible(owner)
}

// Showing is true of a covered window too.
func (w Window) Showing() bool {
	return windows.IsWindowVisible(w.handle()) && !succeeds(isIconic, uintptr(w)) && w.cloaked() == 0
}

// Size is that of its contents, or while it is minimised, that of the whole window once restored.
func (w Window) Size() image.Point {
	if succeeds(isIconic, uintptr(w)) {
		placement := windowPlacement{Length: uint32(unsafe.Sizeof(windowPlacement{}))}
		call(getWindowPlacement, uintptr(w), uintptr(unsafe.Pointer(&placement)))
		return placement.NormalPosition.Rectangle().Size()
	}
	return hwnd.Contents(w.handle()).Size()
}

// Place is where its contents are.
func (w Window) Place() grab.Place {
	corner := hwnd.Contents(w.handle()).Min
	return grab.Place{Area: image.Rectangle{Max: w.Size()}.Add(corner), Frame: w.bounds().Min, Monitor: w.Monitor().Name}
}

// bounds leave out its invisible borders, as Windows.Graphics.Capture does, and unlike the window's rectangle.
func (w Window) bounds() image.Rectangle {
	var frame grab.Rect
	if windows.DwmGetWindowAttribute(w.handle(), windows.DWMWA_EXTENDED_FRAME_BOUNDS, unsafe.Pointer(&frame), uint32(unsafe.Sizeof(frame))) != nil {
		return hwnd.Bounds(w.handle())
	}
	return frame.Rectangle()
}

// Monitor is the one that shows most of it.
func (w Window) Monitor() Monitor {
	return describeMonitor(call(monitorFromWindow, uintptr(w), nearestMonitor))
}

// Overlaid reports whether any other window shows above it, within an area of the desktop. It is true if Windows cannot tell,
// as when a window closes during the search.
func (w Window) Overlaid(area image.Rectangle) bool {
	for handle := range hwnd.FromTheTop() {
		above := Window(handle)
		if above == w {
			return false
		}
		if !above.Showing() {
			continue
		}
		// The shell and some drivers keep a window of one pixel on top.
		if over := above.bounds().Intersect(area); over.Dx()*over.Dy() > 1 {
			return true
		}
	}
	return true
}
