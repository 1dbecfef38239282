package driver

import (
	"errors"
	"fmt"
	"image"
	"os"

	"golang.org/x/sys/unix"
)

// From linux/input-event-codes.h.
const (
	absX, absY                      = 0, 1
	relX, relY, relHWheel, relWheel = 0, 1, 6, 8
	mscScan                         = 4
	powerKey, lastTypingKey         = 116, 127
)

const (
	// axisSteps is how many positions the pointer has across the desktop: many for each pixel of the widest one.
	axisSteps = 1 << 20
	// maxAcceleration is above the most by which libinput multiplies a mouse's counts, at its fastest setting.
	maxAcceleration = 4
)

var errNoLayout = errors.New("the desktop does not say where the shared monitor is, so the mouse could reach another")

// Layout returns the shared monitor's rectangle and the one around all monitors, in the compositor's logical units.
// They may change, and are empty while unknown. It must not block.
type Layout func() (monitor, desktop image.Rectangle)

// OpenUinputRemote is [OpenRemote] through virtual devices, for a compositor that has no RemoteDesktop portal.
// If this user cannot make them, the error says what to run.
func OpenUinputRemote(area func() image.Rectangle, layout Layout) (*Remote, error) {
	devices, err := openUinputInjector(uinputPath, layout)
	if err != nil {
		return nil, fmt.Errorf("this desktop takes keys and mouse through uinput, as it takes pads: %w", err)
	}
	// These compositors keep each keyboard's locks apart, and a new one's Caps Lock is off.
	typist := newRemoteTypist(newRemoteGuard(devices, area, devices.gain), func() bool { return false })
	return startRemote(typist, watchSessionLock(), devices.close), nil
}

// uinputInjector is an [Injector] of three devices. One moves the pointer both ways, since a compositor keeps the order of
// events only within a device. Back and Forward have their own: with them, the kernel would list that one as a joystick.
type uinputInjector struct {
	pointer, sideButtons, keyboard *os.File
	layout                         Layout
	// parity makes each position differ from the last by a step, since the kernel drops one that does not.
	parity int32
}

func openUinputInjector(path string, layout Layout) (*uinputInjector, error) {
	var keys []uint16
	for key := uint16(1); key <= lastTypingKey; key++ {
		if key != uint16(printKey) && key != powerKey { // the kernel and logind would act on these
			keys = append(keys, key)
		}
	}
	u := &uinputInjector{layout: layout}
	for _, device := range []struct {
		file **os.File
		name string
		can  capabilities
	}{
		// The kernel knows an absolute mouse by exactly these buttons and kinds of event.
		{&u.pointer, "passpad pointer", capabilities{
			keys: []uint16{btnLeft, btnRight, btnMiddle}, relative: []uint16{relX, relY, relHWheel, relWheel}, misc: []uint16{mscScan},
			axes: []axisSetup{{code: absX, high: axisSteps - 1}, {code: absY, high: axisSteps - 1}},
		}},
		// udev knows a mouse by its axes and its left button.
		{&u.sideButtons, "passpad side buttons", capabilities{keys: []uint16{btnLeft, btnSide, btnExtra}, relative: []uint16{relX, relY}}},
		{&u.keyboard, "passpad keyboard", capabilities{keys: keys}},
	} {
		file, err := os.OpenFile(path, os.O_WRONLY, 0)
		if err != nil {
			u.close()
			return nil, explainOpenError(err)
		}
		*device.file = file
		setup := deviceSetup{bus: unix.BUS_VIRTUAL}
		copy(setup.name[:], device.name)
		if err := createDevice(file, &setup, device.can); err != nil {
			u.close()
			return nil, fmt.Errorf("make the %s: %w", device.name, err)
		}
	}
	return u, nil
}

// close unplugs the devices that have been made.
func (u *uinputInjector) close() {
	for _, file := range []*os.File{u.pointer, u.sideButtons, u.keyboard} {
		if file != nil {
			_ = file.Close() // nothing is buffered
		}
	}
}

func (u *uinputInjector) gain() int {
	if monitor, desktop := u.layout(); !monitor.Empty() && monitor == desktop {
		return 0
	}
	return maxAcceleration * maxScale
}

func (u *uinputInjector) Key(code uint16, down bool) error { return writeKey(u.keyboard, code, down) }

func (u *uinputInjector) Button(code uint16, down bool) error {
	if code == btnSide || code == btnExtra {
		return writeKey(u.sideButtons, code, down)
	}
	return writeKey(u.pointer, code, down)
}

func (u *uinputInjector) MoveTo(pixel, size image.Point) error {
	monitor, desktop := u.layout()
	if monitor.Empty() || !monitor.In(desktop) {
		return errNoLayout
	}
	monitor, u.parity = monitor.Sub(desktop.Min), 1-u.parity
	return writeEvents(u.pointer,
		event{evAbs, absX, axisPosition(pixel.X, size.X, monitor.Min.X, monitor.Dx(), desktop.Dx()) + u.parity},
		event{evAbs, absY, axisPosition(pixel.Y, size.Y, monitor.Min.Y, monitor.Dy(), desktop.Dy()) + u.parity})
}

// axisPosition is the even step at the middle of a pixel, on an axis that spans the desktop.
func axisPosition(pixel, pixels, monitorStart, monitorLength, desktopLength int) int32 {
	onDesktop := float64(monitorStart) + (float64(pixel)+0.5)/float64(pixels)*float64(monitorLength)
	return int32(onDesktop/float64(desktopLength)*axisSteps) &^ 1
}

func (u *uinputInjector) MoveBy(counts image.Point) error {
	return writeEvents(u.pointer, event{evRel, relX, int32(counts.X)}, event{evRel, relY, int32(counts.Y)})
}

// Scroll turns the vertical wheel over, since up is positive in evdev.
func (u *uinputInjector) Scroll(notches image.Point) error {
	return writeEvents(u.pointer, event{evRel, relHWheel, int32(notches.X)}, event{evRel, relWheel, int32(-notches.Y)})
}

func writeKey(device *os.File, code uint16, down bool) error {
	e := event{kind: evKey, code: code}
	if down {
		e.value = 1
	}
	return writeEvents(device, e)
}

// writeEvents sends them as one report.
func writeEvents(device *os.File, events ...event) error {
	var report []byte
	for _, e := range events {
		report = appendEvent(report, e.kind, e.code, e.value)
	}
	_, err := device.Write(appendEvent(report, evSyn, 0, 0))
	return err
}
