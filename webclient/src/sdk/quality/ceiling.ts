import type { Peer } from "../connection/peer";
import { DecodeBudget } from "./decoding";

const periodMs = 1000;

/** Tells the host the most that this page wants: what the device can decode, and the data saver's cap. */
export class Ceiling {
  private readonly budget = new DecodeBudget();

  constructor(
    private readonly peer: Peer,
    private readonly bitrate: () => number,
  ) {
    const { life } = peer;
    const timer = setInterval(() => this.sample(), periodMs);
    life.addEventListener("abort", () => clearInterval(timer));
    // A page may be hidden and shown again between two readings.
    document.addEventListener("visibilitychange", () => this.budget.add(undefined), { signal: life });
    this.send();
  }

  send(): void {
    this.peer.sendControl({ type: "ceiling", height: this.budget.height, bitrate: this.bitrate() });
  }

  private async sample(): Promise<void> {
    const totals = document.hidden ? undefined : await this.peer.pictureTotals();
    if (this.peer.life.aborted) return;
    const before = this.budget.height;
    this.budget.add(totals);
    if (this.budget.height !== before) this.send();
  }
}
