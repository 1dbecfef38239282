package model

import (
	"fmt"
	"strings"

	"github.com/passpad/passpad/gamepad"
)

// keyNames has each key's KeyboardEvent.code. They are listed in runs of consecutive evdev codes, by the first of each.
// The page has the same table in keycodes.ts, and a test compares the two.
var keyNames = func() map[gamepad.Key]string {
	names := map[gamepad.Key]string{}
	for key, run := range map[gamepad.Key]string{
		1:   "Escape Digit1 Digit2 Digit3 Digit4 Digit5 Digit6 Digit7 Digit8 Digit9 Digit0 Minus Equal Backspace",
		15:  "Tab KeyQ KeyW KeyE KeyR KeyT KeyY KeyU KeyI KeyO KeyP BracketLeft BracketRight Enter",
		29:  "ControlLeft KeyA KeyS KeyD KeyF KeyG KeyH KeyJ KeyK KeyL Semicolon Quote Backquote",
		42:  "ShiftLeft Backslash KeyZ KeyX KeyC KeyV KeyB KeyN KeyM Comma Period Slash ShiftRight",
		55:  "NumpadMultiply AltLeft Space CapsLock F1 F2 F3 F4 F5 F6 F7 F8 F9 F10 NumLock ScrollLock",
		71:  "Numpad7 Numpad8 Numpad9 NumpadSubtract Numpad4 Numpad5 Numpad6 NumpadAdd",
		79:  "Numpad1 Numpad2 Numpad3 Numpad0 NumpadDecimal",
		86:  "IntlBackslash F11 F12 IntlRo",
		96:  "NumpadEnter ControlRight NumpadDivide PrintScreen AltRight",
		102: "Home ArrowUp PageUp ArrowLeft ArrowRight End ArrowDown PageDown Insert Delete",
		117: "NumpadEqual",
		119: "Pause",
		124: "IntlYen MetaLeft MetaRight ContextMenu",
	} {
		for name := range strings.FieldsSeq(run) {
			names[key] = name
			key++
		}
	}
	return names
}()

var shortKeyNames = map[string]string{"esc": "escape", "return": "enter", "shift": "shiftleft", "ctrl": "controlleft", "alt": "altleft"}

// keysByName is keyNames the other way round, in lower case.
var keysByName = func() map[string]gamepad.Key {
	keys := map[string]gamepad.Key{}
	for key, name := range keyNames {
		keys[strings.ToLower(name)] = key
	}
	return keys
}()

// parseKey takes a KeyboardEvent.code in any case and with any spacing, or what is written on the key: "w", "1" or "up".
func parseKey(text string) (gamepad.Key, error) {
	typed := strings.ToLower(strings.Join(strings.Fields(text), ""))
	for _, name := range []string{typed, "key" + typed, "digit" + typed, "arrow" + typed, shortKeyNames[typed]} {
		if key, ok := keysByName[name]; ok {
			return key, nil
		}
	}
	return 0, fmt.Errorf("%.40q is not a key: give its KeyboardEvent.code, such as KeyW, Digit1, ArrowUp, Space, Enter, ShiftLeft or Numpad8", text)
}
