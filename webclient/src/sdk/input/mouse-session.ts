import { KeySession } from "./key-session";
import { type Changes, encodeMouse, type Header, type KeyChange, type Pointer } from "./packets";
import { pollMs } from "./rate";

/** A place in the picture, from 0 to 1 across and down; or motion in pixels; or wheel travel in 120ths of a notch. */
export interface Travel {
  kind: "place" | "motion" | "wheel";
  x: number;
  y: number;
}

/** One mouse's life: a keyboard of five buttons, from 1, that also travels. */
export class MouseSession extends KeySession {
  private readonly pointer: Pointer = { absolute: false, x: 0, y: 0, motionX: 0, motionY: 0, wheelX: 0, wheelY: 0 };

  travel({ kind, x, y }: Travel, now: number): void {
    const { pointer } = this;
    if (kind === "place") {
      Object.assign(pointer, { absolute: true, x: toPlace(x), y: toPlace(y) });
    } else if (kind === "motion") {
      Object.assign(pointer, { absolute: false, motionX: pointer.motionX + x, motionY: pointer.motionY + y });
    } else {
      Object.assign(pointer, { wheelX: pointer.wheelX + x, wheelY: pointer.wheelY + y });
    }
    // A mouse may report thousands of times a second.
    this.reporter.changed(now, pollMs);
  }

  protected override encode(header: Header, held: number[], changes: Changes<KeyChange>): Uint8Array<ArrayBuffer> {
    return encodeMouse(header, this.pointer, held, changes);
  }
}

function toPlace(share: number): number {
  return Math.max(0, Math.min(0xffff, Math.floor(share * 0x10000)));
}
