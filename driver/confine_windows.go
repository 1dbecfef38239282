package driver

import (
	"github.com/passpad/passpad/driver/internal/sendinput"
	"github.com/passpad/passpad/gamepad"
)

// OpenWindowKeyboard is [OpenKeyboard] for one window. A key is dropped unless the window is in front at that
// moment, and so are desktop shortcuts. A held key does not repeat.
func OpenWindowKeyboard(_ string, target Target) (Keyboard, error) {
	keyboard, err := sendinput.NewWindowKeyboard(target.Window, target.PID, func(key gamepad.Key, held sendinput.Modifiers) bool {
		return desktopShortcut(key, modifiers{ctrl: held.Ctrl, alt: held.Alt, shift: held.Shift, super: held.Windows})
	})
	if err != nil {
		return nil, err
	}
	return WithoutGlobalKeys(keyboard), nil
}

// OpenWindowMouse is [OpenMouse] for one window. It works only while the window is in front, keeps the pointer
// within it, and drops a click that would land on anything else.
func OpenWindowMouse(_ string, target Target) (Mouse, error) {
	mouse, err := sendinput.NewWindowMouse(target.Window, target.PID)
	if err != nil {
		return nil, err
	}
	return mouse, nil
}
