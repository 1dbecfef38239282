// Runs of `KeyboardEvent.code` names whose evdev codes are consecutive, by the code of each run's first key.
// The host has the same table in agent/model/keynames.go, and a test there compares the two.
const runs: Record<number, string> = {
  1: "Escape Digit1 Digit2 Digit3 Digit4 Digit5 Digit6 Digit7 Digit8 Digit9 Digit0 Minus Equal Backspace",
  15: "Tab KeyQ KeyW KeyE KeyR KeyT KeyY KeyU KeyI KeyO KeyP BracketLeft BracketRight Enter",
  29: "ControlLeft KeyA KeyS KeyD KeyF KeyG KeyH KeyJ KeyK KeyL Semicolon Quote Backquote",
  42: "ShiftLeft Backslash KeyZ KeyX KeyC KeyV KeyB KeyN KeyM Comma Period Slash ShiftRight",
  55: "NumpadMultiply AltLeft Space CapsLock F1 F2 F3 F4 F5 F6 F7 F8 F9 F10 NumLock ScrollLock",
  71: "Numpad7 Numpad8 Numpad9 NumpadSubtract Numpad4 Numpad5 Numpad6 NumpadAdd",
  79: "Numpad1 Numpad2 Numpad3 Numpad0 NumpadDecimal",
  86: "IntlBackslash F11 F12 IntlRo",
  96: "NumpadEnter ControlRight NumpadDivide PrintScreen AltRight",
  102: "Home ArrowUp PageUp ArrowLeft ArrowRight End ArrowDown PageDown Insert Delete",
  117: "NumpadEqual",
  119: "Pause",
  124: "IntlYen MetaLeft MetaRight ContextMenu",
};

/** The evdev code of each physical key, whatever the layout. */
export const evdevCodes: ReadonlyMap<string, number> = new Map(
  Object.entries(runs).flatMap(([first, names]) =>
    names.split(" ").map((name, offset) => [name, Number(first) + offset] as const),
  ),
);
