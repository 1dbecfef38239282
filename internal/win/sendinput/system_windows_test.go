package sendinput

import (
	"testing"
	"unsafe"

	"github.com/passpad/passpad/internal/rig/winheaders"
)

func TestLayoutsMatchTheHeaders(t *testing.T) {
	var i input
	var key keyInput
	union := unsafe.Offsetof(i.mouse)
	facts := []winheaders.Fact{
		winheaders.Size("INPUT", unsafe.Sizeof(i)),
		winheaders.Size("KEYBDINPUT", unsafe.Sizeof(key)),
		winheaders.Size("POINT", unsafe.Sizeof(point{})),
		winheaders.Offset("POINT", "y", unsafe.Offsetof(point{}.y)),
	}
	for field, offset := range map[string]uintptr{
		"mi.dx": unsafe.Offsetof(i.mouse.x), "mi.dy": unsafe.Offsetof(i.mouse.y), "mi.mouseData": unsafe.Offsetof(i.mouse.data),
		"mi.dwFlags": unsafe.Offsetof(i.mouse.flags), "mi.dwExtraInfo": unsafe.Offsetof(i.mouse.extra),
		"ki.wVk": unsafe.Offsetof(key.virtual), "ki.wScan": unsafe.Offsetof(key.scan),
		"ki.dwFlags": unsafe.Offsetof(key.flags), "ki.dwExtraInfo": unsafe.Offsetof(key.extra),
	} {
		facts = append(facts, winheaders.Offset("INPUT", field, union+offset))
	}
	for name, value := range map[string]uint16{
		"INPUT_MOUSE": inputMouse, "INPUT_KEYBOARD": inputKeyboard,
		"KEYEVENTF_EXTENDEDKEY": keyExtended, "KEYEVENTF_KEYUP": keyUp, "KEYEVENTF_SCANCODE": keyScancode,
		"KEYEVENTF_UNICODE": keyUnicode, "MAPVK_VK_TO_VSC": mapKeyToScancode, "VK_CAPITAL": lockVirtualKeys[58],
		"MOUSEEVENTF_MOVE": mouseMove, "MOUSEEVENTF_ABSOLUTE": mouseAbsolute, "MOUSEEVENTF_VIRTUALDESK": mouseVirtualDesk,
		"MOUSEEVENTF_LEFTDOWN": mouseLeftDown, "MOUSEEVENTF_LEFTUP": mouseLeftUp,
		"MOUSEEVENTF_RIGHTDOWN": mouseRightDown, "MOUSEEVENTF_RIGHTUP": mouseRightUp,
		"MOUSEEVENTF_MIDDLEDOWN": mouseMiddleDown, "MOUSEEVENTF_MIDDLEUP": mouseMiddleUp,
		"MOUSEEVENTF_XDOWN": mouseXDown, "MOUSEEVENTF_XUP": mouseXUp, "XBUTTON1": xButton1, "XBUTTON2": xButton2,
		"MOUSEEVENTF_WHEEL": mouseWheel, "MOUSEEVENTF_HWHEEL": mouseSideWheel, "WHEEL_DELTA": wheelNotch,
		"MAPVK_VSC_TO_VK_EX": mapScancodeToKey, "SM_SWAPBUTTON": buttonsSwapped,
		"SM_XVIRTUALSCREEN": desktopLeft, "SM_YVIRTUALSCREEN": desktopTop, "SM_CXVIRTUALSCREEN": desktopWidth, "SM_CYVIRTUALSCREEN": desktopHeight,
		"MOD_ALT": modAlt, "MOD_CONTROL": modControl, "MOD_SHIFT": modShift, "MOD_WIN": modWindows,
		"VK_SHIFT": vkShift, "VK_CONTROL": vkControl, "VK_MENU": vkAlt, "VK_LWIN": vkLeftWindows, "VK_RWIN": vkRightWindows,
		"VK_NUMLOCK": namedKeys[69].virtual, "VK_PAUSE": namedKeys[119].virtual, "VK_HANGUL": namedKeys[122].virtual, "VK_HANJA": namedKeys[123].virtual,
	} {
		facts = append(facts, winheaders.Const(name, value))
	}
	winheaders.Check(t, nil, facts...)
}
