//go:build uinput

package driver

import (
	"errors"
	"image"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/passpad/passpad/gamepad"
	"github.com/passpad/passpad/internal/rig"
)

// evdevReader reads a device as a compositor does.
type evdevReader struct {
	t     *testing.T
	sysfs string
	file  *os.File
}

func readDevice(t *testing.T, device *os.File) evdevReader {
	t.Helper()
	name, err := deviceName(device)
	must(t, err)
	r := evdevReader{t: t, sysfs: filepath.Join(inputDevices, name)}
	rig.Await(t, "the device's file", func() bool {
		if nodes, _ := filepath.Glob(r.sysfs + "/event*"); len(nodes) == 1 {
			r.file, _ = os.Open("/dev/input/" + filepath.Base(nodes[0]))
		}
		return r.file != nil
	})
	t.Cleanup(func() { _ = r.file.Close() })
	// The grab keeps the events from the desktop of whoever runs the test.
	const grab = 0x40044590 // EVIOCGRAB
	must(t, control(r.file, func(fd int) error { return ioctlPointer(fd, grab, new(1)) }))
	return r
}

// report returns the events up to the next EV_SYN.
func (r evdevReader) report() (events []event) {
	r.t.Helper()
	must(r.t, r.file.SetReadDeadline(time.Now().Add(time.Minute)))
	for {
		var raw [eventSize]byte
		_, err := r.file.Read(raw[:])
		must(r.t, err)
		e := readEvent(raw[:])
		if e.kind == evSyn {
			return events
		}
		events = append(events, e)
	}
}

func (r evdevReader) expect(want ...event) {
	r.t.Helper()
	if got := r.report(); !slices.Equal(got, want) {
		r.t.Fatalf("read %v, want %v", got, want)
	}
}

// expectAt scales a position as libinput does.
func (r evdevReader) expectAt(desktop image.Rectangle, want image.Point) {
	r.t.Helper()
	got := r.report()
	if len(got) != 2 || got[0].kind != evAbs {
		r.t.Fatalf("read %v, want a position", got)
	}
	scale := func(e event, length int) int { return int(int64(e.value) * int64(length) / axisSteps) }
	if at := desktop.Min.Add(image.Pt(scale(got[0], desktop.Dx()), scale(got[1], desktop.Dy()))); at != want {
		r.t.Fatalf("the pointer is at %v, want %v", at, want)
	}
}

// uinputRig is a [Remote] on a 2000x1000 picture.
type uinputRig struct {
	*Remote
	pointer, sideButtons, keyboard evdevReader
	layout                         atomic.Pointer[[2]image.Rectangle]
}

func newUinputRig(t *testing.T, monitor, desktop image.Rectangle) *uinputRig {
	r := &uinputRig{}
	r.layout.Store(&[2]image.Rectangle{monitor, desktop})
	devices, err := openUinputInjector(uinputPath, func() (_, _ image.Rectangle) { now := r.layout.Load(); return now[0], now[1] })
	must(t, err)
	area := func() image.Rectangle { return image.Rect(0, 0, 2000, 1000) }
	r.Remote = startRemote(newRemoteTypist(newRemoteGuard(devices, area, devices.gain), func() bool { return false }), &fakeLock{}, devices.close)
	t.Cleanup(func() { _ = r.Close() })
	r.pointer, r.sideButtons, r.keyboard = readDevice(t, devices.pointer), readDevice(t, devices.sideButtons), readDevice(t, devices.keyboard)
	return r
}

func TestUinputRemoteOnTheOnlyMonitor(t *testing.T) {
	desktop := image.Rect(0, 0, 2000, 1000)
	r := newUinputRig(t, desktop, desktop)
	must(t, errors.Join(r.SetKey(powerKey, true), r.SetKey(leftSuperKey, true), r.SetKey(aKey, true), r.SetKey(aKey, false)))
	r.keyboard.expect(event{evKey, 30, 1})
	r.keyboard.expect(event{evKey, 30, 0})

	must(t, errors.Join(r.MoveTo(image.Pt(7, 999)), r.MoveBy(image.Pt(-300, 20)), r.Scroll(image.Pt(1, 2)),
		r.SetButton(gamepad.MouseMiddle, true), r.SetButton(gamepad.MouseForward, true)))
	r.pointer.expectAt(desktop, image.Pt(7, 999))
	r.pointer.expect(event{evRel, relX, -300}, event{evRel, relY, 20})
	r.pointer.expect(event{evRel, relHWheel, 1}, event{evRel, relWheel, -2})
	r.pointer.expect(event{evKey, 0x112, 1})
	r.sideButtons.expect(event{evKey, 0x114, 1})

	devices := []evdevReader{r.pointer, r.sideButtons, r.keyboard}
	for _, device := range devices {
		if joysticks, _ := filepath.Glob(device.sysfs + "/js*"); len(joysticks) > 0 {
			t.Errorf("games would list %s as a joystick", joysticks)
		}
	}
	_ = r.Close() // may give up on a busy machine, and finish later
	for _, device := range devices {
		rig.Await(t, "the device to go", func() bool { _, err := os.Stat(device.sysfs); return errors.Is(err, fs.ErrNotExist) })
	}
}

func TestUinputRemoteStaysOnOneOfSeveralMonitors(t *testing.T) {
	// It is scaled by 2, and has monitors on every side.
	monitor, desktop := image.Rect(1920, 100, 2920, 600), image.Rect(-3840, -2160, 7680, 2160)
	r := newUinputRig(t, monitor, desktop)
	must(t, errors.Join(r.MoveTo(image.Pt(-5, -5)), r.MoveTo(image.Pt(9000, 9000))))
	r.pointer.expectAt(desktop, image.Pt(1920, 100))
	r.pointer.expectAt(desktop, image.Pt(2919, 599))

	// The streamer may have moved the pointer since, so the same position must get through the kernel again.
	must(t, r.SetButton(gamepad.MouseLeft, true))
	r.pointer.expectAt(desktop, image.Pt(2919, 599))
	r.pointer.expect(event{evKey, 0x110, 1})

	must(t, r.MoveBy(image.Pt(10, 0)))
	r.pointer.expectAt(desktop, image.Pt(2839, 599))
	r.pointer.expect(event{evRel, relX, 10})
	r.pointer.expectAt(desktop, image.Pt(2919, 599))

	r.layout.Store(&[2]image.Rectangle{})
	_ = errors.Join(r.MoveBy(image.Pt(10, 0)), r.Scroll(image.Pt(0, 1)), r.SetButton(gamepad.MouseRight, true))
	rig.Await(t, "the lost layout to be reported", func() bool { return errors.Is(r.lastFailure(), errNoLayout) })
	_ = r.SetButton(gamepad.MouseLeft, false)
	r.pointer.expect(event{evKey, 0x110, 0})
}

func TestUinputRemoteNamesTheCureForAMissingModule(t *testing.T) {
	if _, err := openUinputInjector(filepath.Join(t.TempDir(), "uinput"), nil); err == nil || !strings.Contains(err.Error(), "modprobe uinput") {
		t.Errorf("got %v", err)
	}
}
