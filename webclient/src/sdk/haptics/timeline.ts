import type { Pulse } from "./pulse-width";

const longAgo = Number.NEGATIVE_INFINITY;

/**
 * Plays pulses and ticks on one on-off motor. `vibrate` runs it for a time, in place of any earlier run.
 * Each run ends by itself, so a page that freezes leaves nothing shaking.
 */
export class Timeline {
  private pulse: Pulse = { onMs: 0, gapMs: 0 };
  private cycleStart = longAgo;
  private rumbleEnd = longAgo;
  private tickEnd = longAgo;
  private runEnd = longAgo;

  constructor(private readonly vibrate: (ms: number) => void) {}

  /** Replaces the rumble, even in mid-pulse. The cycle goes on, so that frequent repeats do not fill the gaps. */
  play(pulse: Pulse, ms: number, now: number): void {
    if (now >= this.rumbleEnd) this.cycleStart = now;
    this.pulse = pulse;
    this.rumbleEnd = now + ms;
  }

  stop(): void {
    this.rumbleEnd = longAgo;
  }

  /** A tick only ever adds to the time that the motor is on. */
  tick(ms: number, now: number): void {
    this.tickEnd = now + ms;
  }

  /** Brings the motor up to date. Call it after each change, and again at the time that it returns, if any. */
  advance(now: number): number | undefined {
    const { onMs, gapMs } = this.pulse;
    if (now >= this.cycleStart + onMs + gapMs) this.cycleStart = now;
    const pulseEnd = gapMs === 0 ? this.rumbleEnd : Math.min(this.cycleStart + onMs, this.rumbleEnd);
    this.runUntil(Math.max(pulseEnd, this.tickEnd), now);
    const nextCycle = this.cycleStart + onMs + gapMs;
    return gapMs > 0 && nextCycle < this.rumbleEnd ? nextCycle : undefined;
  }

  private runUntil(end: number, now: number): void {
    const staysOff = end <= now && this.runEnd <= now;
    if (end === this.runEnd || staysOff) return;
    this.runEnd = end;
    this.vibrate(Math.round(Math.max(0, end - now)));
  }
}
