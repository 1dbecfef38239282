package hwnd

import (
	"image"
	"runtime"
	"testing"
	"unsafe"

	"golang.org/x/sys/windows"

	h "github.com/passpad/passpad/internal/rig/winheaders"
)

func TestConstantsMatchTheHeaders(t *testing.T) {
	h.Check(t, nil,
		h.Const("GW_HWNDPREV", previousWindow), h.Const("GW_OWNER", ownerWindow), h.Const("GWL_STYLE", style), h.Const("GWL_EXSTYLE", extendedStyle),
		h.Const("(DWORD)WS_POPUP", uint32(popupStyle)), h.Const("WS_CAPTION", captionStyle), h.Const("WS_EX_TOOLWINDOW", toolWindow),
		h.Const("WS_EX_NOACTIVATE", noActivate), h.Const("WS_EX_TRANSPARENT", clickThrough), h.Const("GUI_INMENUMODE", inMenuMode),
		h.Const("GUI_SYSTEMMENUMODE", systemMenuMode), h.Const("GUI_POPUPMENUMODE", popupMenuMode), h.Const("GA_ROOT", ancestorRoot),
	)
}

func TestOnlyAWindowsOwnPopupsAreListed(t *testing.T) {
	runtime.LockOSThread() // the windows are the thread's, and go with it
	open := func(is, extended uintptr, owner windows.HWND) windows.HWND {
		const visible = 0x10000000
		w, _, err := user32.NewProc("CreateWindowExW").Call(extended, uintptr(unsafe.Pointer(windows.StringToUTF16Ptr("STATIC"))), 0,
			popupStyle|visible|is, 10, 10, 100, 100, uintptr(owner), 0, 0, 0)
		if w == 0 {
			t.Fatal(err)
		}
		return windows.HWND(w)
	}
	game, twin := open(0, 0, 0), open(0, 0, 0)
	menu := open(0, toolWindow, game)
	submenu := open(0, toolWindow, menu)
	open(0, toolWindow, twin)
	open(0, toolWindow, 0)
	open(0, toolWindow, open(captionStyle, toolWindow, game))
	list := Popups(game, image.Rect(10, 10, 110, 110))
	if len(list) != 2 || list[0].ID != uint64(menu) || list[1].ID != uint64(submenu) {
		t.Errorf("got %v, want %v and %v", list, menu, submenu)
	}
}
