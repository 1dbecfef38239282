import type { Point } from "./video-box";
import { notch } from "./wheel";

/** The protocol's buttons. */
const [left, right, middle] = [1, 2, 3];
/** The button that a tap with one, two or three fingers clicks. */
const tapButtons = [left, right, middle];

/** A finger that stays this near to where it landed has not moved. */
const slopPx = 10;
/** A finger that stays for this long makes a right click. */
export const holdMs = 500;
/** A finger that lands this soon after a tap, and this near, goes on from that tap. */
export const doubleTapMs = 300;
const doubleTapPx = 30;
export const pxPerNotch = 40;
/** A thumb has less room than a mouse. */
export const trackpadGain = 2;

/** A position is in the window's pixels, motion in a mouse's counts, and the wheel's travel in 120ths of a notch. */
export type MouseAction =
  ({ kind: "position" | "motion" | "wheel" } & Point) | { kind: "button"; button: number; down: boolean };

type Gesture =
  | { is: "none"; lastTap?: { at: Point; time: number } }
  /** No finger has moved or lifted yet. */
  | { is: "undecided"; at: Point; since: number }
  /** One finger leads the pointer. It does so only once it has moved, so that both clicks of a double tap land on one pixel. */
  | { is: "leading"; finger: number; pressed: boolean; moved: boolean }
  /** `rest` is the travel that has yet to make a notch. */
  | { is: "scrolling"; rest: Point }
  /** The gesture is over, and the fingers that are still down mean nothing. */
  | { is: "spent" };

interface Finger {
  at: Point;
  /** Up to where its travel has been used. */
  used: Point;
}

const distance = (a: Point, b: Point) => Math.hypot(a.x - b.x, a.y - b.y);
const button = (which: number, down: boolean): MouseAction => ({ kind: "button", button: which, down });

/**
 * Turns fingers into a mouse. A tap clicks, and a long one or one with two fingers clicks the right button. A finger that
 * comes straight back after a tap holds the left button. Two fingers scroll. One finger that slides drags from where it
 * landed, or on a trackpad only moves the pointer.
 */
export class MouseGestures {
  private readonly fingers = new Map<number, Finger>();
  private gesture: Gesture = { is: "none" };

  /** As a `trackpad`, the screen gives motion, and never a position. */
  constructor(readonly trackpad: boolean) {}

  land(id: number, at: Point, now: number): MouseAction[] {
    // The browser never told of this finger's lifting.
    const lost = this.fingers.has(id) ? this.cancel() : [];
    this.fingers.set(id, { at, used: at });
    if (this.gesture.is !== "none") return [];
    const { lastTap } = this.gesture;
    if (lastTap && now - lastTap.time <= doubleTapMs && distance(at, lastTap.at) <= doubleTapPx) {
      this.gesture = { is: "leading", finger: id, pressed: true, moved: false };
      return [button(left, true)];
    }
    this.gesture = { is: "undecided", at, since: now };
    // No motion is still motion: it keeps a tap from clicking at a position from before the trackpad.
    return [...lost, this.trackpad ? { kind: "motion", x: 0, y: 0 } : { kind: "position", ...at }];
  }

  move(id: number, at: Point): MouseAction[] {
    const finger = this.fingers.get(id);
    if (!finger) return [];
    finger.at = at;
    const beyondSlop = distance(at, finger.used) > slopPx;
    const start = this.gesture.is === "undecided" && beyondSlop ? this.startSliding(id) : [];
    const { gesture } = this;
    if (gesture.is === "scrolling") return this.scroll(finger, gesture.rest);
    if (gesture.is !== "leading" || gesture.finger !== id || !(gesture.moved || beyondSlop)) return [];
    gesture.moved = true;
    const { x, y } = takeTravel(finger);
    return [
      ...start,
      this.trackpad ? { kind: "motion", x: x * trackpadGain, y: y * trackpadGain } : { kind: "position", ...at },
    ];
  }

  lift(id: number, now: number): MouseAction[] {
    const { gesture, fingers } = this;
    const count = fingers.size;
    if (!fingers.delete(id)) return [];
    if (gesture.is === "leading" && gesture.finger !== id) return [];
    if (gesture.is === "scrolling" && fingers.size > 1) return [];
    this.gesture = { is: fingers.size > 0 ? "spent" : "none" };
    if (gesture.is !== "undecided") return releaseOf(gesture);
    const long = now - gesture.since >= holdMs;
    if (count === 1 && !long) this.gesture = { is: "none", lastTap: { at: gesture.at, time: now } };
    // Several fingers that rest were about to scroll.
    const clicked = long ? count === 1 && right : tapButtons[count - 1];
    return clicked ? [button(clicked, true), button(clicked, false)] : [];
  }

  /** Forgets every finger, and clicks nothing. */
  cancel(): MouseAction[] {
    const actions = releaseOf(this.gesture);
    this.fingers.clear();
    this.gesture = { is: "none" };
    return actions;
  }

  private startSliding(id: number): MouseAction[] {
    if (this.fingers.size > 1) {
      this.gesture = { is: "scrolling", rest: { x: 0, y: 0 } };
      return [];
    }
    this.gesture = { is: "leading", finger: id, pressed: !this.trackpad, moved: true };
    return this.trackpad ? [] : [button(left, true)];
  }

  /** The content follows the fingers, as on any touch screen. */
  private scroll(finger: Finger, rest: Point): MouseAction[] {
    const travel = takeTravel(finger);
    const whole = (axis: "x" | "y") => {
      const total = rest[axis] - travel[axis] / this.fingers.size;
      rest[axis] = total % pxPerNotch;
      return Math.round((total - rest[axis]) / pxPerNotch) * notch;
    };
    const [x, y] = [whole("x"), whole("y")];
    return x || y ? [{ kind: "wheel", x, y }] : [];
  }
}

function takeTravel(finger: Finger): Point {
  const travel = { x: finger.at.x - finger.used.x, y: finger.at.y - finger.used.y };
  finger.used = finger.at;
  return travel;
}

function releaseOf(gesture: Gesture): MouseAction[] {
  return gesture.is === "leading" && gesture.pressed ? [button(left, false)] : [];
}
