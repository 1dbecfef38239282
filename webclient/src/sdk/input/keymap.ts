import { evdevCodes } from "./keycodes";
import { type ButtonName, type PadState, press, type StickName, tilt } from "./pad";

const directions = { up: [0, 1], left: [-1, 0], down: [0, -1], right: [1, 0] } as const;

/** What one key can do to the pad. */
export type KeyAction = ButtonName | `${StickName} ${keyof typeof directions}`;

/** What keys do for a guest who lacks the keyboard right: a `KeyboardEvent.code` for each action, none twice. */
export type KeyMap = Readonly<Record<KeyAction, string>>;

export const defaultKeyMap: KeyMap = {
  ...{ "left-stick up": "KeyW", "left-stick left": "KeyA", "left-stick down": "KeyS", "left-stick right": "KeyD" },
  ...{ "right-stick up": "KeyI", "right-stick left": "KeyJ", "right-stick down": "KeyK", "right-stick right": "KeyL" },
  ...{ up: "ArrowUp", left: "ArrowLeft", down: "ArrowDown", right: "ArrowRight" },
  ...{ a: "Space", b: "KeyC", x: "KeyX", y: "KeyV", lb: "KeyQ", rb: "KeyE", lt: "KeyU", rt: "KeyO" },
  ...{ ls: "KeyF", rs: "KeyH", start: "Enter", back: "Backspace", guide: "KeyG" },
};

const actions = Object.keys(defaultKeyMap) as KeyAction[];

/** Whether a key can work the pad. The page and the browser's shortcuts need some. */
export function isBindable(code: string): boolean {
  return evdevCodes.has(code) && !/^(Escape|Tab|Control|Alt|Meta)/.test(code);
}

/** Gives an action a key. An action that had that key gets the other's old one. */
export function rebind(map: KeyMap, action: KeyAction, code: string): KeyMap {
  const rival = actions.find((other) => map[other] === code) ?? action;
  return { ...map, [rival]: map[action], [action]: code };
}

/** Makes a whole map of what was saved, with the default for whatever is missing or wrong. */
export function parseKeyMap(saved: unknown): KeyMap {
  return actions.reduce((map, action) => {
    const code = Object(saved)[action];
    return isBindable(code) ? rebind(map, action, code) : map;
  }, defaultKeyMap);
}

/** What each key does to the pad, by its code. */
export function effectsOf(map: KeyMap): ReadonlyMap<string, PadState> {
  return new Map(actions.map((action) => [map[action], effectOf(action)]));
}

function effectOf(action: KeyAction): PadState {
  const [control, direction] = action.split(" ") as [StickName, (keyof typeof directions)?];
  if (!direction) return press(action as ButtonName);
  const [x, y] = directions[direction];
  return tilt(control, x, y);
}
