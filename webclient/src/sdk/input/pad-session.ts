import { History } from "./history";
import { encodePad, type Header, isNewer, maxPadChanges, type PadChange } from "./packets";
import { atRest, type PadState, pressesDiffer, same } from "./pad";
import { Reporter, type Send } from "./reporter";

/** One pad's life. It is silent, and so takes no seat, until its first input. */
export class PadSession {
  private readonly history = new History<PadChange>(maxPadChanges);
  private readonly reporter: Reporter;
  private state = atRest;
  private lastRumble?: number;

  constructor(send: Send) {
    this.reporter = new Reporter(send);
  }

  update(state: PadState, now: number): void {
    if (pressesDiffer(state, this.state)) this.history.add(state, now);
    if (!same(state, this.state)) this.reporter.changed(now);
    this.state = state;
    this.reporter.report(now, (header) => encodePad(header, state, this.history.changes(now)));
  }

  /** Whether a rumble packet is this pad's, and its newest so far. */
  acceptRumble({ session, sequence }: Header): boolean {
    if (session !== this.reporter.session) return false;
    if (this.lastRumble !== undefined && !isNewer(sequence, this.lastRumble)) return false;
    this.lastRumble = sequence;
    return true;
  }
}
