import { ButtonSession } from "./button-session";
import { type ButtonChange, type Changes, encodeMouse, type Header, maxKeyChanges, type Pointer } from "./packets";
import { pollMs } from "./rate";
import type { Send } from "./reporter";

/** A position in the video, from 0 to 1 across and down; or motion in pixels; or wheel travel in 120ths of a notch. */
export interface MouseMove {
  kind: "position" | "motion" | "wheel";
  x: number;
  y: number;
}

/** One mouse's input session. Its five buttons are numbered from 1. */
export class MouseSession extends ButtonSession<ButtonChange> {
  /** Whether the host takes the position of each click. A hub serves this page for older ones too, which would misread it. */
  sendsPositions = false;
  private readonly pointer: Pointer = { absolute: false, x: 0, y: 0, motionX: 0, motionY: 0, wheelX: 0, wheelY: 0 };

  constructor(send: Send) {
    super(send, maxKeyChanges);
  }

  move({ kind, x, y }: MouseMove, now: number): void {
    const { pointer } = this;
    if (kind === "position") {
      Object.assign(pointer, { absolute: true, x: toPosition(x), y: toPosition(y) });
    } else if (kind === "motion") {
      Object.assign(pointer, { absolute: false, motionX: pointer.motionX + x, motionY: pointer.motionY + y });
    } else {
      Object.assign(pointer, { wheelX: pointer.wheelX + x, wheelY: pointer.wheelY + y });
    }
    // A mouse may report thousands of times a second.
    this.reporter.changed(now, pollMs);
  }

  protected changeOf(key: number, down: boolean): ButtonChange {
    const { absolute, x, y } = this.pointer;
    return { key, down, at: absolute && this.sendsPositions ? { x, y } : undefined };
  }

  protected encode(header: Header, held: number[], changes: Changes<ButtonChange>) {
    return encodeMouse(header, this.pointer, held, changes);
  }
}

function toPosition(share: number): number {
  return Math.max(0, Math.min(0xffff, Math.floor(share * 0x10000)));
}
