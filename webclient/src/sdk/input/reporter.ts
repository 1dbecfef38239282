import type { Header } from "./packets";

/** Sends a packet, or returns false if the channel cannot take it now. */
export type Send = (packet: Uint8Array<ArrayBuffer>) => boolean;

// The gaps after a change's first packet. Repeats are spread out, as losses come in bursts.
const repeatGapsMs = [8, 16];
// The protocol asks for a packet every 100 ms, and timers run late.
const idleGapMs = 80;

/** Decides when a session reports: never before its first change, then at once, again briefly, and slowly for good. */
export class Reporter {
  readonly session = crypto.getRandomValues(new Uint32Array(1))[0] || 1;
  private sequence = 0;
  private dueAt = Number.POSITIVE_INFINITY;
  private sentSinceChange = 0;

  constructor(private readonly send: Send) {}

  changed(now: number): void {
    this.dueAt = now;
    this.sentSinceChange = 0;
  }

  /** Sends a packet if one is due. One that the channel refuses stays due, and is made afresh next time. */
  report(now: number, encode: (header: Header) => Uint8Array<ArrayBuffer>): void {
    if (now < this.dueAt || !this.send(encode({ sequence: this.sequence, session: this.session }))) return;
    this.sequence = (this.sequence + 1) & 0xffff;
    this.dueAt = now + (repeatGapsMs[this.sentSinceChange++] ?? idleGapMs);
  }
}
