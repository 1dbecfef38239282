import { type Client, connectedPads, noStatus, type Status } from "../sdk";
import { find, showText } from "./dom";
import { turnFor } from "./wording";

const refreshMs = 100;
const nudge = { strong: 0.7, weak: 0.7, ms: 300 };

/** Raising a hand, the place in the queue, the "Ready?" check and the countdown. */
export class TurnPanel {
  private readonly panel = find("#turn");
  private readonly button = find("#turn-button");
  private client?: Client;
  private status = noStatus;
  private timer?: number;

  constructor() {
    // Any sign of life answers the check. The button has its own handler.
    for (const sign of ["keydown", "pointerdown"]) {
      window.addEventListener(sign, ({ target }) => target !== this.button && this.answer(), { capture: true });
    }
  }

  show(client: Client | undefined, status: Status): void {
    const wasAsked = this.asked;
    const wasWaiting = this.status.queue !== undefined;
    [this.client, this.status] = [client, status];
    const seated = status.seats.find(({ guest }) => guest === status.guest);
    if ((this.asked && !wasAsked) || (wasWaiting && seated)) client?.haptics.buzz(nudge);
    clearInterval(this.timer);
    if (this.asked || seated?.ends) this.timer = setInterval(() => this.refresh(), refreshMs);
    this.refresh();
  }

  private get asked(): boolean {
    return this.status.queue?.answerBy !== undefined && !this.status.queue.ready;
  }

  private answer(): void {
    if (this.asked) this.client?.confirmReady();
  }

  private refresh(): void {
    // A watcher's pad is not read by the client.
    if (this.asked && connectedPads().some(({ buttons }) => buttons.some(({ pressed }) => pressed))) this.answer();
    const { text, action, urgent } = turnFor(this.status, Date.now());
    showText(find("#turn-text"), text);
    showText(this.button, action ? { raise: "Raise hand", lower: "Leave queue", confirm: "I’m ready" }[action] : "");
    this.button.onclick = () => (action === "confirm" ? this.answer() : this.client?.raiseHand(action === "raise"));
    this.button.classList.toggle("primary", action === "confirm");
    this.panel.classList.toggle("urgent", urgent);
    this.panel.classList.toggle("fades", text === "");
    this.panel.hidden = text === "" && !action;
  }
}
