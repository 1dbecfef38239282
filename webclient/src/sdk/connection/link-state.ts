import type { Failure } from "../failures";

/** `reconnecting` goes on by itself. It has a reason once the trouble is known, or has lasted. */
export interface LinkState {
  state: "connecting" | "connected" | "reconnecting";
  reason?: Failure;
}

/** Keeps the state that the guest is shown, and reports each change. */
export class LinkReporter {
  current: LinkState = { state: "connecting" };
  wasConnected = false;

  constructor(private readonly onChange: (state: LinkState) => void) {}

  connected(): void {
    this.wasConnected = true;
    this.set({ state: "connected" });
  }

  lost(reason?: Failure): void {
    this.set({ state: this.wasConnected || reason ? "reconnecting" : "connecting", reason });
  }

  private set(next: LinkState): void {
    if (next.state === this.current.state && next.reason?.code === this.current.reason?.code) return;
    this.current = next;
    this.onChange(next);
  }
}
