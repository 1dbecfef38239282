package hwnd

import (
	"iter"
	"maps"
	"sync"

	"golang.org/x/sys/windows"
)

// One process of Windows' own, the frame host, owns the top-level windows of all Store apps. An app's own window is a child of its
// frame. To take the frame host for the app would miss the app's sound, and take every other Store app for the same program.
const frameClass = "ApplicationFrameWindow"

type appWindow struct {
	handle windows.HWND
	pid    int
}

func (w appWindow) isOpen() bool { return creatorOf(w.handle) == w.pid }

// lastSeen has each frame's app, since the app's window leaves the frame while that is minimised.
var lastSeen = struct {
	sync.Mutex
	inFrame map[windows.HWND]appWindow
}{inFrame: map[windows.HWND]appWindow{}}

// ProcessOf returns the process whose contents any top-level window shows. It is 0 for a window that has closed, and for a frame in
// which no app has been seen.
func ProcessOf(window windows.HWND) int {
	creator := creatorOf(window)
	if classOf(window) != frameClass {
		return creator
	}
	lastSeen.Lock()
	defer lastSeen.Unlock()
	maps.DeleteFunc(lastSeen.inFrame, func(_ windows.HWND, app appWindow) bool { return !app.isOpen() })
	for child := range children(window, nil) {
		if pid := creatorOf(child); pid != 0 && pid != creator {
			lastSeen.inFrame[window] = appWindow{child, pid}
			break
		}
	}
	return lastSeen.inFrame[window].pid
}

// StoreFrames lists the frames of Store apps. EnumWindows promises only the windows of desktop programs.
func StoreFrames() iter.Seq[windows.HWND] { return children(0, windows.StringToUTF16Ptr(frameClass)) }
