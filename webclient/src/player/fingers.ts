import { atRest, type Control, merge, type PadState, press, tilt } from "../sdk";

export interface Point {
  x: number;
  y: number;
}

/** A control's place on the screen. */
export interface Target extends Point {
  control: Control;
  /** How far from the centre a finger gives a stick its full tilt. */
  reach: number;
}

/** The fingers on the touch pad, by pointer ID, and the pad that they amount to. */
export class Fingers {
  private readonly down = new Map<number, { target: Target; at: Point }>();

  place(id: number, target: Target, at: Point): void {
    this.down.set(id, { target, at });
  }

  /** Returns false for a pointer that holds no control. */
  move(id: number, at: Point): boolean {
    const finger = this.down.get(id);
    if (finger) finger.at = at;
    return finger !== undefined;
  }

  lift(id: number): boolean {
    return this.down.delete(id);
  }

  liftAll(): void {
    this.down.clear();
  }

  /** Each held control's offset from its centre, within the unit circle, with down positive. */
  held(): Map<Control, Point> {
    return new Map([...this.down.values()].map(({ target, at }) => [target.control, offset(target, at)]));
  }

  state(): PadState {
    return [...this.held()]
      .map(([control, { x, y }]) =>
        control === "left-stick" || control === "right-stick" ? tilt(control, x, -y) : press(control),
      )
      .reduce(merge, atRest);
  }
}

function offset(centre: Target, at: Point): Point {
  const x = at.x - centre.x;
  const y = at.y - centre.y;
  const scale = Math.max(centre.reach, Math.hypot(x, y));
  return { x: x / scale, y: y / scale };
}
