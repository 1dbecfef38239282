import { ChangeLog } from "./change-log";
import { type Changes, type Header, type KeyChange, maxHeldKeys } from "./packets";
import { heldGapMs, idleGapMs } from "./rate";
import { Reporter, type Send } from "./reporter";

// What is typed or clicked during a stall of up to this long still arrives.
const replayWithinMs = 5000;

/** What a keyboard's session and a mouse's share: the keys or buttons that are held, and their last changes. */
export abstract class ButtonSession<Change extends KeyChange> {
  protected readonly reporter: Reporter;
  protected readonly log: ChangeLog<Change>;
  protected readonly held = new Set<number>();

  constructor(send: Send, maxChanges: number) {
    this.reporter = new Reporter(send);
    this.log = new ChangeLog(maxChanges, replayWithinMs);
  }

  protected abstract changeOf(key: number, down: boolean): Change;

  protected abstract encode(header: Header, held: number[], changes: Changes<Change>): Uint8Array<ArrayBuffer>;

  get holdsAny(): boolean {
    return this.held.size > 0;
  }

  set(key: number, down: boolean, now: number): void {
    if (down === this.held.has(key) || (down && this.held.size === maxHeldKeys)) return;
    if (down) this.held.add(key);
    else this.held.delete(key);
    this.log.add(this.changeOf(key, down), now);
    this.reporter.changed(now);
  }

  releaseAll(now: number): void {
    for (const key of this.held) this.set(key, false, now);
  }

  /** Releases all, and is silent until the next input, which replays nothing from before. */
  stop(now: number): void {
    this.releaseAll(now);
    this.report(now);
    this.log.forget();
    this.reporter.stop();
  }

  report(now: number): void {
    const gapMs = this.holdsAny ? heldGapMs : idleGapMs;
    this.reporter.report(now, gapMs, (header) => this.encode(header, [...this.held], this.log.changes(now)));
  }
}
