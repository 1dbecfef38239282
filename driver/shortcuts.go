package driver

import "github.com/passpad/passpad/gamepad"

// Evdev codes.
const (
	escapeKey, tabKey, graveKey, spaceKey       gamepad.Key = 1, 15, 41, 57
	leftCtrlKey, rightCtrlKey                   gamepad.Key = 29, 97
	leftShiftKey, rightShiftKey                 gamepad.Key = 42, 54
	leftAltKey, rightAltKey                     gamepad.Key = 56, 100
	leftSuperKey, rightSuperKey                 gamepad.Key = 125, 126
	f1Key, f10Key, f11Key, f12Key               gamepad.Key = 59, 68, 87, 88
	printKey, upKey, leftKey, rightKey, downKey gamepad.Key = 99, 103, 105, 106, 108
)

type modifiers struct{ ctrl, alt, shift, super bool }

// globalShortcut covers the streamer's hotkeys, and the desktop's most dangerous ones: logging out and switching terminals.
func globalShortcut(key gamepad.Key, held modifiers) bool {
	switch key {
	case leftCtrlKey, rightCtrlKey, leftShiftKey, rightShiftKey, leftAltKey, rightAltKey:
		return false
	}
	return held.ctrl && held.alt
}

// desktopShortcut reports whether a desktop or an overlay is likely to take a key before the game does.
// Alt and Ctrl with a letter pass, since games walk and crouch by them.
func desktopShortcut(key gamepad.Key, held modifiers) bool {
	switch {
	case held.super, globalShortcut(key, held):
		return true
	case key == leftSuperKey, key == rightSuperKey, key == printKey, key == f12Key: // F12 is Steam's screenshot
		return true
	case key >= f1Key && key <= f10Key, key == f11Key:
		return held.alt || held.ctrl || held.shift
	case key == tabKey:
		return held.alt || held.shift
	case key == escapeKey:
		return held.alt || held.ctrl
	case key == spaceKey, key == graveKey:
		return held.alt
	case key == upKey, key == leftKey, key == rightKey, key == downKey:
		return held.alt && held.shift
	}
	return false
}

// withoutHotkeys wraps a keyboard that has opened, so that it drops every key pressed while it holds Ctrl and Alt.
func withoutHotkeys(keyboard Typist, err error) (Keyboard, error) {
	if err != nil {
		return nil, err
	}
	return &hotkeyFilter{keyboard, map[gamepad.Key]bool{}}, nil
}

type hotkeyFilter struct {
	Typist
	down map[gamepad.Key]bool
}

func (k *hotkeyFilter) withholds(key gamepad.Key) bool {
	return globalShortcut(key, modifiers{ctrl: k.down[leftCtrlKey] || k.down[rightCtrlKey], alt: k.down[leftAltKey] || k.down[rightAltKey]})
}

func (k *hotkeyFilter) SetKey(key gamepad.Key, down bool) error {
	if down == k.down[key] || down && k.withholds(key) {
		return nil
	}
	k.down[key] = down
	return k.Typist.SetKey(key, down)
}

func (k *hotkeyFilter) RepeatKey(key gamepad.Key) error {
	if k.withholds(key) {
		return nil
	}
	return k.Typist.RepeatKey(key)
}

func (k *hotkeyFilter) OnBlocked(report func()) { OnBlocked(k.Typist, report) }
