package system

import (
	"context"
	"runtime"
	"unsafe"

	"golang.org/x/sys/windows"

	"github.com/passpad/passpad/capture"
)

const (
	// These are for SetThreadExecutionState.
	continuous, systemRequired, displayRequired = 0x80000000, 1, 2

	// These are for SetProcessInformation.
	processPowerThrottling        = 4
	throttleSpeed, throttleTimers = 1, 4
)

// powerThrottling is PROCESS_POWER_THROTTLING_STATE.
type powerThrottling struct{ version, control, state uint32 }

var (
	setThreadExecutionState = kernel32.NewProc("SetThreadExecutionState")
	setProcessInformation   = kernel32.NewProc("SetProcessInformation")
)

// SharpenTimers makes the system's waits end within 1 ms instead of 15.6, until restore is called.
// Where Windows refuses, the stream is only less even.
func SharpenTimers() (restore func()) {
	// Windows 11 would coarsen the timers of a program behind the game, and move it to the slow cores.
	// One call for each, since Windows 10 knows only the first.
	for _, control := range []uint32{throttleSpeed, throttleSpeed | throttleTimers} {
		off := powerThrottling{version: 1, control: control}
		if setProcessInformation.Find() == nil {
			_, _, _ = setProcessInformation.Call(uintptr(windows.CurrentProcess()), processPowerThrottling, uintptr(unsafe.Pointer(&off)), unsafe.Sizeof(off))
		}
	}
	_ = windows.TimeBeginPeriod(1)
	return func() { _ = windows.TimeEndPeriod(1) }
}

// KeepAwake keeps the machine and its display on while source streams. A display that sleeps gives no frames.
func KeepAwake(source capture.PictureSource) capture.PictureSource { return awake{source} }

type awake struct{ source capture.PictureSource }

func (a awake) StreamPictures(ctx context.Context, fps int, sink capture.PictureSink) error {
	// The request belongs to a thread.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	require(systemRequired | displayRequired)
	defer require(0)
	return a.source.StreamPictures(ctx, fps, sink)
}

// require returns what this thread required before.
func require(what uint32) uint32 {
	before, _, _ := setThreadExecutionState.Call(uintptr(continuous | what))
	return uint32(before) &^ continuous
}
