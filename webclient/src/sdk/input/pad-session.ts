import { ChangeLog } from "./change-log";
import { PacketBudget } from "./packet-budget";
import { encodePad, type Header, isNewer, maxPadChanges, type PadChange } from "./packets";
import { atRest, type PadState, pressesDiffer, same } from "./pad";
import { RecentreDetector, reportGapMs } from "./rate";
import { Reporter, type Send } from "./reporter";

// A host that has restarted starts its sequence numbers again.
const sequenceLifeMs = 1000;
// An unplugged pad's release is repeated for this long.
const unplugRepeatMs = 200;

/** One pad's input session. It is silent, and so takes no seat, until its first input. */
export class PadSession {
  private readonly log = new ChangeLog<PadChange>(maxPadChanges);
  private readonly reporter: Reporter;
  private readonly recentre = new RecentreDetector();
  private readonly budget = new PacketBudget();
  private state = atRest;
  private sent = atRest;
  private silentFrom?: number;
  private lastRumble?: { sequence: number; at: number };

  constructor(
    send: Send,
    private readonly savesData = () => false,
  ) {
    this.reporter = new Reporter(send);
  }

  /** With `urgent`, any difference leaves at once, as a button's does. */
  update(state: PadState, now: number, urgent = false): void {
    const pressed = pressesDiffer(state, this.state);
    const recentred = this.recentre.detect(state);
    const moved = !same(state, this.state);
    if (pressed) this.log.add(state, now);
    if (pressed || recentred || (moved && (urgent || !this.reporter.started))) {
      this.reporter.changed(now);
      this.budget.noteChange(now);
    }
    this.state = state;
    this.report(now);
    if (!same(state, atRest)) this.silentFrom = undefined;
    else if (this.silentFrom !== undefined && now >= this.silentFrom) this.fallSilent();
  }

  /** Falls silent soon, unless there is more input. That tells the host that the seat can go to someone who waits. */
  unplug(now: number): void {
    this.silentFrom = now + unplugRepeatMs;
  }

  /** Goes neutral, and is silent until the next input, which replays nothing from before. */
  stop(now: number): void {
    this.update(atRest, now, true);
    this.fallSilent();
  }

  /** Whether a rumble packet is this pad's, and its newest so far. */
  acceptRumble({ session, sequence }: Header, now: number): boolean {
    if (session !== this.reporter.session) return false;
    this.budget.spend(now);
    const last = this.lastRumble;
    if (last && now - last.at < sequenceLifeMs && !isNewer(sequence, last.sequence)) return false;
    this.lastRumble = { sequence, at: now };
    return true;
  }

  private report(now: number): void {
    const { state, budget } = this;
    if (this.savesData() && !budget.allows(!same(state, this.sent), now)) return;
    const encode = (header: Header) => encodePad(header, state, this.log.changes(now));
    if (!this.reporter.report(now, reportGapMs(state), encode)) return;
    this.sent = state;
    budget.noteSent(now);
  }

  private fallSilent(): void {
    this.silentFrom = undefined;
    this.log.forget();
    this.reporter.stop();
  }
}
