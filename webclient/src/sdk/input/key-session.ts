import { History } from "./history";
import { encodeKeys, type KeyChange, maxHeldKeys, maxKeyChanges } from "./packets";
import { Reporter, type Send } from "./reporter";

/** One keyboard's life. Keys are evdev codes. */
export class KeySession {
  private readonly history = new History<KeyChange>(maxKeyChanges);
  private readonly reporter: Reporter;
  private readonly held = new Set<number>();

  constructor(send: Send) {
    this.reporter = new Reporter(send);
  }

  set(key: number, down: boolean, now: number): void {
    if (down === this.held.has(key) || (down && this.held.size === maxHeldKeys)) return;
    if (down) this.held.add(key);
    else this.held.delete(key);
    this.history.add({ key, down }, now);
    this.reporter.changed(now);
  }

  releaseAll(now: number): void {
    for (const key of this.held) this.set(key, false, now);
  }

  report(now: number): void {
    this.reporter.report(now, (header) => encodeKeys(header, [...this.held], this.history.changes(now)));
  }
}
