package driver

import (
	"errors"
	"fmt"
	"io/fs"

	"golang.org/x/sys/unix"
)

// UdevRule gives the user at the desktop access to uinput.
const UdevRule = `KERNEL=="uinput", SUBSYSTEM=="misc", TAG+="uaccess", GROUP="input", MODE="0660", OPTIONS+="static_node=uinput"`

// The fixes spell out the files in packaging/, for people who have only the binary.
const (
	loadModule = `    sudo modprobe uinput
    echo uinput | sudo tee /etc/modules-load.d/passpad.conf`

	grantAccess = `    echo '` + UdevRule + `' | sudo tee /etc/udev/rules.d/60-passpad.rules
    sudo udevadm control --reload
    sudo udevadm trigger --settle --sysname-match=uinput`
)

// explainOpenError adds the fix to a failure to open uinput.
func explainOpenError(err error) error {
	switch {
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, unix.ENODEV):
		return fmt.Errorf("virtual pads need the uinput kernel module, which is not loaded (%w). Run:\n%s\n"+
			"In a container, run that outside, and start the container with --device /dev/uinput", err, loadModule)
	case errors.Is(err, fs.ErrPermission):
		// The device file can exist before the module is loaded, and udev applies no rule until it is.
		return fmt.Errorf("this user may not make virtual pads (%w). Run:\n%s\n%s\n"+
			"Over SSH, also run this, then log in again:\n    sudo usermod -aG input \"$USER\"", err, loadModule, grantAccess)
	default:
		return fmt.Errorf("cannot make virtual pads: %w", err)
	}
}
