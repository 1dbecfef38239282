/** A whole pad, in XInput's values: triggers 0 to 255, sticks -32768 to 32767 with up positive. */
export interface PadState {
  readonly buttons: number;
  readonly lt: number;
  readonly rt: number;
  readonly lx: number;
  readonly ly: number;
  readonly rx: number;
  readonly ry: number;
}

export const buttonBits = {
  up: 0x0001,
  down: 0x0002,
  left: 0x0004,
  right: 0x0008,
  start: 0x0010,
  back: 0x0020,
  ls: 0x0040,
  rs: 0x0080,
  lb: 0x0100,
  rb: 0x0200,
  guide: 0x0400,
  a: 0x1000,
  b: 0x2000,
  x: 0x4000,
  y: 0x8000,
} as const;

export type ButtonName = keyof typeof buttonBits | "lt" | "rt";
export type StickName = "left-stick" | "right-stick";
export type Control = ButtonName | StickName;

export const atRest: PadState = { buttons: 0, lt: 0, rt: 0, lx: 0, ly: 0, rx: 0, ry: 0 };

const triggerThreshold = 30;

/** A pad with one button held, or one trigger fully pulled. */
export function press(name: ButtonName): PadState {
  return name === "lt" || name === "rt" ? { ...atRest, [name]: 255 } : { ...atRest, buttons: buttonBits[name] };
}

/** A pad with one stick moved; `x` and `y` run from -1 to 1, with up positive. */
export function tilt(stick: StickName, x: number, y: number): PadState {
  return stick === "left-stick"
    ? { ...atRest, lx: toAxis(x), ly: toAxis(y) }
    : { ...atRest, rx: toAxis(x), ry: toAxis(y) };
}

export function toAxis(value: number): number {
  return clampAxis(Math.round(value * 32768));
}

/** Two sources working one pad. Sticks add up, so that opposite keys cancel. */
export function merge(a: PadState, b: PadState): PadState {
  return {
    buttons: a.buttons | b.buttons,
    lt: Math.max(a.lt, b.lt),
    rt: Math.max(a.rt, b.rt),
    lx: clampAxis(a.lx + b.lx),
    ly: clampAxis(a.ly + b.ly),
    rx: clampAxis(a.rx + b.rx),
    ry: clampAxis(a.ry + b.ry),
  };
}

export function same(a: PadState, b: PadState): boolean {
  const sticks = a.lx === b.lx && a.ly === b.ly && a.rx === b.rx && a.ry === b.ry;
  return sticks && a.buttons === b.buttons && a.lt === b.lt && a.rt === b.rt;
}

/** Whether a button differs, or a trigger has passed the point at which games count it as pressed. */
export function pressesDiffer(a: PadState, b: PadState): boolean {
  const pulled = (trigger: number) => trigger > triggerThreshold;
  return a.buttons !== b.buttons || pulled(a.lt) !== pulled(b.lt) || pulled(a.rt) !== pulled(b.rt);
}

function clampAxis(value: number): number {
  return Math.max(-32768, Math.min(32767, value)) | 0;
}
