import { type ButtonName, type PadState, press, type StickName, tilt } from "./pad";

/** Keys that work one part of the pad, by `KeyboardEvent.code`. */
export interface KeyBinding {
  label: string;
  keys: Readonly<Record<string, PadState>>;
}

/** What keys do for a guest who lacks the keyboard right. */
export const keyMap: readonly KeyBinding[] = [
  stick("Left stick", "left-stick", ["KeyW", "KeyA", "KeyS", "KeyD"]),
  {
    label: "D-pad",
    keys: { ArrowUp: press("up"), ArrowLeft: press("left"), ArrowDown: press("down"), ArrowRight: press("right") },
  },
  stick("Right stick", "right-stick", ["KeyI", "KeyJ", "KeyK", "KeyL"]),
  button("A", "a", "Space"),
  button("B", "b", "KeyC"),
  button("X", "x", "KeyX"),
  button("Y", "y", "KeyV"),
  button("LB", "lb", "KeyQ"),
  button("RB", "rb", "KeyE"),
  button("LT", "lt", "KeyU"),
  button("RT", "rt", "KeyO"),
  button("LS", "ls", "KeyF"),
  button("RS", "rs", "KeyH"),
  button("Start", "start", "Enter"),
  button("Back", "back", "Backspace"),
  button("Guide", "guide", "KeyG"),
];

export const padKeys: ReadonlyMap<string, PadState> = new Map(keyMap.flatMap(({ keys }) => Object.entries(keys)));

function button(label: string, name: ButtonName, key: string): KeyBinding {
  return { label, keys: { [key]: press(name) } };
}

function stick(label: string, name: StickName, [up, left, down, right]: [string, string, string, string]): KeyBinding {
  return {
    label,
    keys: { [up]: tilt(name, 0, 1), [left]: tilt(name, -1, 0), [down]: tilt(name, 0, -1), [right]: tilt(name, 1, 0) },
  };
}
