import { button, html, setText } from "../common/dom";
import { type Companion, noStatus, type Status } from "../sdk";
import { find, findDialog, showText } from "./dom";
import { doubleTapMs } from "./double-tap";
import { ownSeats, passHint } from "./wording";

interface PassActions {
  pass(guest: string, seat: number): void;
  stand(): void;
}

/** Hands the guest's seat to another, or gives it up. */
export class PassDialog {
  private readonly opener = find("#pass-button");
  private readonly dialog = findDialog("pass");
  private readonly list = find("#pass-choices");
  private readonly stand = find("#stand-button");
  private status = noStatus;
  private listed = "";
  /** The seat that the dialog was opened for. */
  private seat = 0;
  /** A choice is made. The dialog stays a moment longer, so that a second tap reaches nothing. */
  private chosen = false;
  /** While it runs, the buttons do nothing. */
  private timer?: number;

  constructor(private readonly actions: PassActions) {
    this.opener.onclick = () => this.open();
    this.stand.onclick = () => this.choose(actions.stand);
    find("#pass-close").onclick = () => this.dialog.close();
  }

  show(status: Status): void {
    this.status = status;
    const seats = ownSeats(status);
    this.opener.hidden = seats.length === 0;
    if (!this.dialog.open || this.chosen) return;
    if (!seats.some(({ seat }) => seat === this.seat)) this.finish();
    // A name may have moved under a finger that was on its way to another.
    else if (this.draw()) this.pause();
  }

  private open(): void {
    this.seat = ownSeats(this.status)[0]?.seat ?? 0;
    this.chosen = false;
    this.draw();
    this.resume();
    this.dialog.showModal();
  }

  /** Returns whether the list has changed. */
  private draw(): boolean {
    const takers = this.status.lent ? [] : this.status.people.filter(({ seat }) => !seat);
    showText(find("#pass-hint"), passHint(this.status, takers.length));
    setText(this.stand, this.status.padOnly ? "Stand up" : "Stand up and watch");
    const listed = JSON.stringify(takers);
    if (listed === this.listed) return false;
    this.listed = listed;
    this.list.replaceChildren(...takers.map((taker) => this.choiceOf(taker)));
    return true;
  }

  private choiceOf({ guest, name, place }: Companion): HTMLButtonElement {
    const note = place ? `No. ${place} in line` : "";
    const choice = button([html("bdi", {}, name), html("small", {}, note)], () =>
      this.choose(() => this.actions.pass(guest, this.seat)),
    );
    choice.setAttribute("aria-label", `Pass the pad to ${name}${note && `, ${note}`}`);
    return choice;
  }

  private choose(action: () => void): void {
    if (this.timer !== undefined) return;
    action();
    this.finish();
  }

  private finish(): void {
    this.chosen = true;
    this.pause();
  }

  private pause(): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => (this.chosen ? this.dialog.close() : this.resume()), doubleTapMs);
    this.markButtons();
  }

  private resume(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    this.markButtons();
  }

  private markButtons(): void {
    for (const each of [...this.list.children, this.stand]) {
      each.setAttribute("aria-disabled", String(this.timer !== undefined));
    }
  }
}
