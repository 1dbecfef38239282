import { idleGapMs } from "./rate";

// A packet and its share of the acknowledgements take about 165 bytes at the IP layer, of which 20 are the pad's.
// With the heartbeats and ICE's checks, this rate and one burst stay under 50 kbit/s in any ten seconds.
const packetsPerSecond = 26;
// A thumb moves and rests. What a rest saves pays for most of a second of motion at the full rate.
const burst = 30;
const mostDebt = 8;
// The full rate: once for each frame of a game at 60 Hz, even if the poll comes a little early.
const motionGapMs = 15;
// A change is repeated within this time.
const repeatWithinMs = 29;

/**
 * Keeps one pad's packets few, for a guest who gets no video and so expects to use little data. A press or a release
 * always leaves at once, and rumble always comes. Motion and repeats share what is left.
 */
export class PacketBudget {
  private credit = burst;
  private creditedAt = Number.NEGATIVE_INFINITY;
  private lastSent = Number.NEGATIVE_INFINITY;
  private changedAt = Number.NEGATIVE_INFINITY;
  private changeWaits = false;

  noteChange(now: number): void {
    [this.changedAt, this.changeWaits] = [now, true];
  }

  /** `moved` says that the state differs from the one that was sent last. */
  allows(moved: boolean, now: number): boolean {
    const gapMs = now - this.lastSent;
    if (this.changeWaits || gapMs >= idleGapMs) return true;
    return gapMs >= motionGapMs && (moved || now - this.changedAt <= repeatWithinMs) && this.creditAt(now) >= 1;
  }

  noteSent(now: number): void {
    this.spend(now);
    [this.lastSent, this.changeWaits] = [now, false];
  }

  /** Counts one packet, in either direction. */
  spend(now: number): void {
    [this.credit, this.creditedAt] = [Math.max(this.creditAt(now) - 1, -mostDebt), now];
  }

  private creditAt(now: number): number {
    return Math.min(burst, this.credit + ((now - this.creditedAt) * packetsPerSecond) / 1000);
  }
}
