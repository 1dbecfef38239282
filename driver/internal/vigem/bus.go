// Package vigem speaks to the ViGEmBus driver, which makes Xbox 360 controllers that Windows takes for real ones.
package vigem

import (
	"context"
	"errors"
	"fmt"

	"github.com/passpad/passpad/driver/internal/padbus"
	"github.com/passpad/passpad/gamepad"
	"github.com/passpad/passpad/haptics"
)

const (
	install = "Install ViGEmBus 1.22.0 from https://github.com/nefarius/ViGEmBus/releases, then start passpad again"
	// maxSerial is far more than the controllers of every program on one machine.
	maxSerial = 64
	// Each attempt to plug gets a second. A machine's first controller takes several, while Windows sets it up.
	plugAttempts = 8
)

// ErrMissing is what opening a [Device] gives on a machine without the driver.
var ErrMissing = errors.New("the ViGEmBus driver is not installed")

// Device is an open handle to the driver. Closing it unplugs its controllers.
type Device interface {
	// Control is DeviceIoControl, with one buffer for the request and any answer. It is cancelled when ctx ends.
	Control(ctx context.Context, code uint32, buffer []byte) error
	Close() error
}

type bus struct{ open func() (Device, error) }

// New checks that the driver is there, and of a version that it can speak to. Its error says what to install.
func New(open func() (Device, error)) (padbus.Bus, error) {
	b := bus{open}
	device, err := b.connect(context.Background())
	if err != nil {
		return nil, err
	}
	return b, device.Close()
}

func (b bus) connect(ctx context.Context) (Device, error) {
	device, err := b.open()
	if errors.Is(err, ErrMissing) {
		return nil, fmt.Errorf("%w. %s", err, install)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot open the ViGEmBus driver (%w). Restart Windows, and see that Device Manager has it enabled", err)
	}
	if err := ask(ctx, device, ioctlCheckVersion, &versionRequest{version: protocolVersion}); err != nil {
		return nil, errors.Join(fmt.Errorf("this ViGEmBus driver is of another version (%w). %s", err, install), device.Close())
	}
	return device, nil
}

// Plug gives each controller a handle of its own, so that nothing is left open once all are unplugged.
func (b bus) Plug(ctx context.Context) (padbus.Port, error) {
	device, err := b.connect(ctx)
	if err != nil {
		return nil, err
	}
	p := &port{device: device}
	for range plugAttempts {
		if err = p.claimSerial(ctx); err != nil {
			break
		}
		// A driver older than 1.17 does not know this request.
		if err = ask(ctx, device, ioctlWaitReady, p.header()); err == nil || errors.Is(err, errInvalidParameter) {
			return p, nil
		}
		if !errors.Is(err, errHardware) {
			break
		}
		err = fmt.Errorf("it was not set up in time (%w); look for a warning on the Xbox 360 controller in Device Manager", err)
		if unplugErr := ask(ctx, device, ioctlUnplug, p.header()); unplugErr != nil {
			err = errors.Join(err, unplugErr)
			break
		}
	}
	return nil, errors.Join(fmt.Errorf("plug a virtual pad: %w", err), device.Close())
}

type port struct {
	device Device
	serial uint32
}

func (p *port) header() *header { return &header{serial: p.serial} }

// claimSerial finds one that no program on this machine is using.
func (p *port) claimSerial(ctx context.Context) error {
	for p.serial = 1; p.serial <= maxSerial; p.serial++ {
		request := plugRequest{header: *p.header(), target: targetXbox360, vendor: vendorMicrosoft, product: productXbox360}
		if err := ask(ctx, p.device, ioctlPlug, &request); !errors.Is(err, errInvalidParameter) {
			return err
		}
	}
	return fmt.Errorf("ViGEmBus has %d controllers already; close other programs that make them", maxSerial)
}

func (p *port) Submit(state gamepad.State) error {
	err := ask(context.Background(), p.device, ioctlSubmit, &submitRequest{header: *p.header(), report: state})
	if errors.Is(err, errNoMoreItems) { // Windows had no read waiting
		return padbus.ErrDropped
	}
	return err
}

func (p *port) Await(ctx context.Context) (padbus.Notice, error) {
	request := notificationRequest{header: *p.header()}
	if err := ask(ctx, p.device, ioctlNotification, &request); err != nil {
		return padbus.Notice{}, err
	}
	const widen = 0x101 // 255 becomes 65535
	notice := padbus.Notice{Motors: haptics.Motors{Strong: uint16(request.large) * widen, Weak: uint16(request.small) * widen}}
	if request.led < padbus.Slots {
		notice.Player = int(request.led) + 1
	}
	return notice, nil
}

func (p *port) Unplug() error {
	if err := errors.Join(ask(context.Background(), p.device, ioctlUnplug, p.header()), p.device.Close()); err != nil {
		return fmt.Errorf("unplug a virtual pad: %w", err)
	}
	return nil
}
