package gdi

import (
	"image"
	"slices"
	"testing"

	h "github.com/passpad/passpad/internal/rig/winheaders"
	"github.com/passpad/passpad/internal/win/com/comtest"
)

func TestLayoutsMatchTheHeaders(t *testing.T) {
	facts := slices.Concat(
		comtest.Layout[monitorInfo]("MONITORINFOEXW", "cbSize", "rcMonitor", "rcWork", "dwFlags", "szDevice"),
		comtest.Layout[windowPlacement]("WINDOWPLACEMENT", "length", "rcNormalPosition"),
		comtest.Layout[cursorInfo]("CURSORINFO", "cbSize", "flags", "hCursor", "ptScreenPos"),
		comtest.Layout[iconInfo]("ICONINFO", "xHotspot", "hbmMask", "hbmColor"),
		comtest.Layout[bitmap]("BITMAP", "bmWidth", "bmHeight"),
		comtest.Layout[bitmapInfo]("BITMAPINFO", "bmiHeader.biSize", "bmiHeader.biWidth", "bmiHeader.biHeight", "bmiHeader.biPlanes", "bmiHeader.biBitCount"),
	)
	h.Check(t, []string{"dwmapi.h"}, append(facts,
		h.Size("BITMAPINFOHEADER", uintptr(topDown(image.Point{}).Size)),
		h.Const("DPI_AWARENESS_CONTEXT_PER_MONITOR_AWARE_V2", perMonitorAwareV2), h.Const("MONITORINFOF_PRIMARY", monitorPrimary),
		h.Const("MONITOR_DEFAULTTONEAREST", nearestMonitor), h.Const("DESKTOP_READOBJECTS", desktopReadObjects), h.Const("UOI_NAME", objectName),
		h.Const("CURSOR_SHOWING", cursorShowing), h.Const("DWM_CLOAKED_SHELL", cloakedByShell), h.Const("SRCCOPY", sourceCopy),
		h.Const("PW_CLIENTONLY", printClientOnly), h.Const("PW_RENDERFULLCONTENT", printFullContent),
	)...)
}
