import { setText } from "../common/dom";
import { secretsIn } from "../common/link";
import type { Failure } from "../sdk";
import { find } from "./dom";
import { type Ending, endingFor, type NoPicture } from "./wording";

/** The screen that stands in for the picture while there is none. */
export class Curtain {
  private readonly form = find("#code-form");
  private readonly code = find<HTMLInputElement>("#code");
  private readonly retry = find("#retry");
  private way?: Ending["way"];

  constructor(actions: { join(code: string): void; retry(): void }) {
    this.retry.onclick = () => (this.way === "reload" ? location.reload() : actions.retry());
    this.form.onsubmit = (event) => {
      event.preventDefault();
      actions.join(secretsIn(this.code.value));
    };
  }

  showConnecting(): void {
    this.show("connecting", "Connecting…", "");
  }

  showKnocking(): void {
    this.show("knocking", "Waiting to be let in", "The streamer has been asked. Keep this page open.");
  }

  /** The guest is in the room, so the queue stays on offer. */
  showNoPicture({ title, reason }: NoPicture): void {
    this.show("no-picture", title, reason);
  }

  /** Trouble with no known reason is probably brief, and leaves the last picture showing. */
  showReconnecting(reason?: Failure): void {
    if (reason) this.show("reconnecting", endingFor(reason).title, `${reason.message} This page keeps trying.`);
    else this.lift("reconnecting");
  }

  lift(state = "playing"): void {
    document.body.dataset.state = state;
    find("#curtain").hidden = true;
  }

  showEnding({ title, reason, way }: Ending, code: string): void {
    this.show("ended", title, reason, way);
    this.code.value = code;
    this.retry.textContent = { code: "", reload: "Reload", retry: "Try again", rejoin: "Join here" }[way];
    // The button takes no focus: a player who is still hammering Space would press it unread.
    if (way === "code") this.code.focus();
  }

  private show(state: string, title: string, reason: string, way?: Ending["way"]): void {
    this.way = way;
    document.body.dataset.state = state;
    find("#curtain").hidden = false;
    setText(find("#title"), title);
    setText(find("#reason"), reason);
    this.form.hidden = way !== "code";
    this.retry.hidden = way === undefined || way === "code";
  }
}
