package gdi

import (
	"sync"

	"golang.org/x/sys/windows"

	"github.com/passpad/passpad/capture/internal/grab"
)

var (
	user32 = windows.NewLazySystemDLL("user32.dll")
	gdi32  = windows.NewLazySystemDLL("gdi32.dll")

	setDPIAwareness     = user32.NewProc("SetProcessDpiAwarenessContext")
	enumDisplayMonitors = user32.NewProc("EnumDisplayMonitors")
	getMonitorInfo      = user32.NewProc("GetMonitorInfoW")
	monitorFromWindow   = user32.NewProc("MonitorFromWindow")
	openInputDesktop    = user32.NewProc("OpenInputDesktop")
	closeDesktop        = user32.NewProc("CloseDesktop")
	getUserObjectInfo   = user32.NewProc("GetUserObjectInformationW")
	getWindowPlacement  = user32.NewProc("GetWindowPlacement")
	getWindowText       = user32.NewProc("InternalGetWindowText")
	isIconic            = user32.NewProc("IsIconic")
	isHungAppWindow     = user32.NewProc("IsHungAppWindow")
	showWindowAsync     = user32.NewProc("ShowWindowAsync")
	setForegroundWindow = user32.NewProc("SetForegroundWindow")
	mouseEvent          = user32.NewProc("mouse_event")
	printWindow         = user32.NewProc("PrintWindow")
	getDC               = user32.NewProc("GetDC")
	releaseDC           = user32.NewProc("ReleaseDC")
	getCursorInfo       = user32.NewProc("GetCursorInfo")
	getIconInfo         = user32.NewProc("GetIconInfo")

	createCompatibleDC = gdi32.NewProc("CreateCompatibleDC")
	createDIBSection   = gdi32.NewProc("CreateDIBSection")
	selectObject       = gdi32.NewProc("SelectObject")
	deleteObject       = gdi32.NewProc("DeleteObject")
	deleteDC           = gdi32.NewProc("DeleteDC")
	bitBlt             = gdi32.NewProc("BitBlt")
	gdiFlush           = gdi32.NewProc("GdiFlush")
	getObject          = gdi32.NewProc("GetObjectW")
	getDIBits          = gdi32.NewProc("GetDIBits")
)

const (
	perMonitorAwareV2  = ^uintptr(3)
	monitorPrimary     = 1
	nearestMonitor     = 2
	desktopReadObjects = 1
	objectName         = 2
	cursorShowing      = 1
	cloakedByShell     = 2
	sourceCopy         = 0x00CC0020
	printClientOnly    = 1
	printFullContent   = 2
)

type monitorInfo struct {
	Size          uint32
	Monitor, Work grab.Rect
	Flags         uint32
	Device        [32]uint16
}

type windowPlacement struct {
	Length         uint32
	_              [6]uint32
	NormalPosition grab.Rect
}

type cursorInfo struct {
	Size, Flags uint32
	Cursor      uintptr
	ScreenPos   grab.Point
}

type iconInfo struct {
	_           int32
	Hotspot     grab.Point
	Mask, Color uintptr
}

type bitmap struct {
	_             int32
	Width, Height int32
	_             [2]int32
	_             uintptr
}

type bitmapInfo struct {
	Size             uint32
	Width, Height    int32
	Planes, BitCount uint16
	_                [7]uint32
}

// call is for the functions whose result says all there is to know.
//
//go:uintptrescapes
func call(function *windows.LazyProc, args ...uintptr) uintptr {
	result, _, _ := function.Call(args...)
	return result
}

// succeeds is for the functions that return a BOOL, which fills only half of the register.
//
//go:uintptrescapes
func succeeds(function *windows.LazyProc, args ...uintptr) bool {
	return uint32(call(function, args...)) != 0
}

// UseRealPixels stops Windows from scaling this process's coordinates on a monitor that is set above 100%.
var UseRealPixels = sync.OnceFunc(func() {
	if setDPIAwareness.Find() == nil {
		call(setDPIAwareness, perMonitorAwareV2) // This fails if it has been set already.
	}
})
