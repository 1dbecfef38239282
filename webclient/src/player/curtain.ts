import { find } from "./dom";
import { codeIn } from "./link";
import type { Ending } from "./wording";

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
      actions.join(codeIn(this.code.value));
    };
  }

  showConnecting(): void {
    this.show("connecting", "Connecting…", "");
  }

  lift(): void {
    document.body.dataset.state = "playing";
  }

  showEnding({ title, reason, way }: Ending, code: string): void {
    this.show("ended", title, reason, way);
    this.code.value = code;
    this.retry.textContent = way === "reload" ? "Reload" : "Try again";
    // The button takes no focus: a player who is still hammering Space would press it unread.
    if (way === "code") this.code.focus();
  }

  private show(state: string, title: string, reason: string, way?: Ending["way"]): void {
    this.way = way;
    document.body.dataset.state = state;
    find("#title").textContent = title;
    find("#reason").textContent = reason;
    this.form.hidden = way !== "code";
    this.retry.hidden = way === undefined || way === "code";
  }
}
