export const tickMs = 100;
const silentTicks = 10;
const stalledTicks = 15;

/**
 * Judges an open peer connection by the host's pulses. It counts ticks and reads no clock, so that a page that was
 * itself held up does not blame the network.
 */
export class Watchdog {
  private sincePulse = 0;
  private sinceEcho = 0;
  private heard?: number;

  constructor(private readonly roundTripMs: number) {}

  /** Nothing has come for a second. */
  get silent(): boolean {
    return this.sincePulse >= silentTicks;
  }

  /** Pulses come, but none gets back to the host: input is stuck on its way out. */
  get stalled(): boolean {
    return !this.silent && this.sinceEcho >= stalledTicks + this.roundTripMs / tickMs;
  }

  pulse(heard: number): void {
    if (heard !== this.heard || this.silent) this.sinceEcho = 0;
    [this.sincePulse, this.heard] = [0, heard];
  }

  tick(): void {
    this.sincePulse++;
    this.sinceEcho++;
  }
}
