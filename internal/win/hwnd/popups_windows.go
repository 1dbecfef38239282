package hwnd

import (
	"image"
	"unsafe"

	"golang.org/x/sys/windows"

	"github.com/passpad/passpad/internal/popup"
)

const (
	popupStyle, captionStyle = 0x80000000, 0x00C00000
	noActivate, clickThrough = 0x08000000, 0x20

	inMenuMode, systemMenuMode, popupMenuMode = 0x4, 0x8, 0x10

	menuClass, listClass, tooltipClass = "#32768", "ComboLBox", "tooltips_class32"
)

func stateOf(thread uint32) windows.GUIThreadInfo {
	state := windows.GUIThreadInfo{Size: uint32(unsafe.Sizeof(windows.GUIThreadInfo{}))}
	_ = windows.GetGUIThreadInfo(thread, &state) // a thread that has gone has no menu
	return state
}

// Popups lists a window's menus, drop-down lists and tooltips that show now. area is its contents, on the desktop.
//
// A pop-up is made by the window's own thread. A browser makes all its windows on one thread, so it must also be owned by this
// one. The system's menus and lists have no owner, and the thread says whose they are.
func Popups(w windows.HWND, area image.Rectangle) (list popup.List) {
	thread, above := threadOf(w), w
	for range maxWindows {
		if above = windows.HWND(call(getWindow, above, previousWindow)); above == 0 || len(list) == popup.Max {
			break
		}
		if !windows.IsWindowVisible(above) || threadOf(above) != thread {
			continue
		}
		if class := classOf(above); belongs(above, class, w) {
			tooltip := class == tooltipClass || call(getWindowLong, above, extendedStyle)&clickThrough != 0
			list = list.With(uint64(above), Bounds(above), area, tooltip)
		}
	}
	return list
}

func belongs(candidate windows.HWND, class string, w windows.HWND) bool {
	switch class {
	case menuClass:
		return hasMenuOf(stateOf(threadOf(w)), w)
	case listClass:
		return within(stateOf(threadOf(w)).Focus, w)
	}
	// A submenu is owned by its menu. A dialog's pop-ups are not the window's.
	for range popup.Max {
		is := call(getWindowLong, candidate, style)
		if is&popupStyle == 0 || is&captionStyle == captionStyle || call(getWindowLong, candidate, extendedStyle)&(toolWindow|noActivate) == 0 {
			return false
		}
		if candidate = Owner(candidate); candidate == w {
			return true
		}
	}
	return false
}

func within(part, w windows.HWND) bool {
	return part == w || int32(call(isChild, w, uintptr(part))) != 0
}

// hasMenuOf leaves out the system menu, which can close the window.
func hasMenuOf(state windows.GUIThreadInfo, w windows.HWND) bool {
	owner := state.MenuOwner
	if classOf(owner) == menuClass { // Wine names the menu itself, and gives that an owner
		owner = Owner(owner)
	}
	return state.Flags&systemMenuMode == 0 && within(owner, w)
}

// InOtherMenu reports whether keys would go to any menu but a context menu of the window's own. From a menu bar the arrows
// reach the system menu.
func InOtherMenu(w windows.HWND) bool {
	const foregroundThread = 0
	state := stateOf(foregroundThread)
	return state.Flags&inMenuMode != 0 && (state.Flags&popupMenuMode == 0 || !hasMenuOf(state, w))
}
