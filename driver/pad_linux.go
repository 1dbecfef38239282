package driver

import (
	"errors"
	"fmt"
	"math"
	"os"
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"github.com/passpad/passpad/gamepad"
	"github.com/passpad/passpad/internal/rumble"
)

// Games map a pad's controls by their rank among its codes, so these are exactly those of the kernel's xpad driver.
var padButtons = [...]struct {
	button gamepad.Buttons
	code   uint16
}{
	{gamepad.A, 0x130},
	{gamepad.B, 0x131},
	{gamepad.X, 0x133},
	{gamepad.Y, 0x134},
	{gamepad.LB, 0x136},
	{gamepad.RB, 0x137},
	{gamepad.Back, 0x13a},
	{gamepad.Start, 0x13b},
	{gamepad.Guide, 0x13c},
	{gamepad.LS, 0x13d},
	{gamepad.RS, 0x13e},
}

const (
	absLX, absLY, absLT = 0, 1, 2
	absRX, absRY, absRT = 3, 4, 5
	absHatX, absHatY    = 0x10, 0x11
)

var padAxes = [...]axisSetup{
	{code: absLX, low: math.MinInt16, high: math.MaxInt16},
	{code: absLY, low: math.MinInt16, high: math.MaxInt16},
	{code: absRX, low: math.MinInt16, high: math.MaxInt16},
	{code: absRY, low: math.MinInt16, high: math.MaxInt16},
	{code: absLT, high: math.MaxUint8},
	{code: absRT, high: math.MaxUint8},
	{code: absHatX, low: -1, high: 1},
	{code: absHatY, low: -1, high: 1},
}

// OpenPads returns a maker of uinput devices that games take for wired Xbox 360 controllers. If this user cannot
// make them, the error says what to run.
func OpenPads() (Pads, error) {
	return openPads(uinputPath)
}

func openPads(path string) (Pads, error) {
	pads := uinputPads{path: path}
	file, err := pads.open()
	if err != nil {
		return nil, err
	}
	return pads, file.Close()
}

type uinputPads struct{ path string }

func (u uinputPads) open() (*os.File, error) {
	file, err := os.OpenFile(u.path, os.O_RDWR, 0)
	if err != nil {
		return nil, explainOpenError(err)
	}
	return file, nil
}

func (u uinputPads) Plug(seat int, feedback func(Feedback)) (Pad, error) {
	file, err := u.open()
	if err != nil {
		return nil, err
	}
	setup := deviceSetup{bus: unix.BUS_USB, vendor: 0x045e, product: 0x028e, version: 0x0110, maxEffects: rumble.MaxEffects}
	copy(setup.name[:], "Microsoft X-Box 360 pad")
	var keys []uint16
	for _, b := range padButtons {
		keys = append(keys, b.code)
	}
	var name string
	if err = createDevice(file, &setup, capabilities{keys: keys, effects: padEffects, axes: padAxes[:]}); err == nil {
		name, err = deviceName(file)
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("plug a virtual pad for seat %d: %w", seat, err), file.Close())
	}
	reader := &feedbackReader{device: file, report: feedback, player: func() int { return playerNumber(os.DirFS(inputDevices), name) }}
	reader.update(time.Now())
	pad := &uinputPad{file: file}
	pad.listening.Go(reader.run)
	return pad, nil
}

type uinputPad struct {
	file      *os.File
	listening sync.WaitGroup
	events    [(len(padButtons) + len(padAxes) + 1) * eventSize]byte
}

// Apply writes every control. The kernel passes on only those that changed.
func (p *uinputPad) Apply(s gamepad.State) error {
	b := p.events[:0]
	for _, button := range padButtons {
		b = appendEvent(b, evKey, button.code, pressed(s, button.button))
	}
	b = appendEvent(b, evAbs, absLX, int32(s.LX))
	b = appendEvent(b, evAbs, absLY, downward(s.LY))
	b = appendEvent(b, evAbs, absRX, int32(s.RX))
	b = appendEvent(b, evAbs, absRY, downward(s.RY))
	b = appendEvent(b, evAbs, absLT, int32(s.LT))
	b = appendEvent(b, evAbs, absRT, int32(s.RT))
	b = appendEvent(b, evAbs, absHatX, pressed(s, gamepad.Right)-pressed(s, gamepad.Left))
	b = appendEvent(b, evAbs, absHatY, pressed(s, gamepad.Down)-pressed(s, gamepad.Up))
	b = appendEvent(b, evSyn, 0, 0)
	if _, err := p.file.Write(b); err != nil {
		return fmt.Errorf("move a virtual pad: %w", err)
	}
	return nil
}

func (*uinputPad) InSystem() bool { return true }

// Close unplugs by closing the file. UI_DEV_DESTROY would hold a kernel lock that a game's upload may be waiting for,
// while it waits for that upload. A child process that is starting holds a copy of the file, and delays this briefly.
func (p *uinputPad) Close() error {
	defer p.listening.Wait()
	return errors.Join(p.Apply(gamepad.State{}), p.file.Close())
}

func pressed(s gamepad.State, button gamepad.Buttons) int32 {
	if s.Buttons&button != 0 {
		return 1
	}
	return 0
}

// downward turns an axis over, for evdev. Rest stays exactly 0, and both ends of the range can be reached.
func downward(up int16) int32 {
	if up == math.MaxInt16 {
		return math.MinInt16
	}
	return min(-int32(up), math.MaxInt16)
}
