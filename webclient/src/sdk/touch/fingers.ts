import { atRest, type ButtonName, merge, type PadState, press, tilt } from "../input/pad";
import { type Boxes, distance, type Point } from "./geometry";
import type { Piece } from "./layout";
import { buttonsAt, directionsAt, isStick, pieceAt, type Stick } from "./targets";

/** How far a thumb travels for full tilt, in the stick's units. */
export const stickTravel = 12;

/** A stick's centre is where the thumb came down. Its tilt is within the unit circle, with down positive. */
export interface HeldStick {
  centre: Point;
  tilt: Point;
}

interface Finger extends HeldStick {
  origin: Piece;
  buttons: ButtonName[];
}

/**
 * The fingers on the touch pad, by pointer ID, and the pad that they amount to.
 * A stick or the d-pad keeps its finger wherever it strays; any other finger slides from button to button.
 */
export class Fingers {
  private readonly down = new Map<number, Finger>();

  /** Returns false if the finger takes no control. */
  place(id: number, at: Point, boxes: Boxes): boolean {
    this.down.delete(id);
    const origin = pieceAt(boxes, at);
    if (origin === undefined || (isStick(origin) && this.sticks().has(origin))) return false;
    this.down.set(id, { origin, centre: at, tilt: { x: 0, y: 0 }, buttons: [] });
    return this.move(id, at, boxes);
  }

  /** Returns false for a pointer that is not on the pad. */
  move(id: number, at: Point, boxes: Boxes): boolean {
    const finger = this.down.get(id);
    if (!finger) return false;
    const { origin, centre } = finger;
    if (isStick(origin)) {
      const full = Math.max(stickTravel * boxes[origin].unit, distance(centre, at));
      finger.tilt = { x: (at.x - centre.x) / full, y: (at.y - centre.y) / full };
    } else {
      finger.buttons = origin === "dpad" ? directionsAt(boxes.dpad, at) : buttonsAt(boxes, at, origin, finger.buttons);
    }
    return true;
  }

  lift(id: number): boolean {
    return this.down.delete(id);
  }

  liftAll(): void {
    this.down.clear();
  }

  buttons(): Set<ButtonName> {
    return new Set([...this.down.values()].flatMap(({ buttons }) => buttons));
  }

  sticks(): Map<Stick, HeldStick> {
    const held = new Map<Stick, HeldStick>();
    for (const finger of this.down.values()) if (isStick(finger.origin)) held.set(finger.origin, finger);
    return held;
  }

  state(): PadState {
    const tilts = [...this.sticks()].map(([stick, held]) => tilt(stick, held.tilt.x, -held.tilt.y));
    return [...[...this.buttons()].map(press), ...tilts].reduce(merge, atRest);
  }
}
