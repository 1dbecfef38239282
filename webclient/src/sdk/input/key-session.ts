import { ButtonSession } from "./button-session";
import { type Changes, encodeKeys, type Header, type KeyChange, maxKeyboardChanges, maxKeyChanges } from "./packets";
import type { Send } from "./reporter";

/** One keyboard's input session. Keys are evdev codes. Each change is sent until the host's receipt covers it. */
export class KeySession extends ButtonSession<KeyChange> {
  /** A hub serves this page for hosts of any age, and one that gives no receipts refuses a long history. */
  private historyLimit = maxKeyChanges;

  constructor(send: Send) {
    super(send, maxKeyboardChanges);
  }

  repeat(key: number, now: number): void {
    if (!this.held.has(key)) return;
    this.log.add({ key, down: true, kind: "repeat" }, now);
    this.reporter.changed(now);
  }

  /** Says whether a lock is on for the next press, unless that is on its way already. */
  setLock(key: number, on: boolean, now: number): void {
    const last = this.log
      .changes(now)
      .recent.filter((change) => change.key === key)
      .at(-1);
    if (last?.kind !== "lock" || last.down !== on) this.log.add({ key, down: on, kind: "lock" }, now);
  }

  acceptReceipt(session: number, count: number): void {
    if (session !== this.reporter.session) return;
    this.historyLimit = maxKeyboardChanges;
    this.log.forgetUpTo(count);
  }

  protected changeOf(key: number, down: boolean): KeyChange {
    return { key, down };
  }

  protected encode(header: Header, held: number[], { count, recent }: Changes<KeyChange>) {
    return encodeKeys(header, held, { count, recent: recent.slice(-this.historyLimit) });
  }
}
