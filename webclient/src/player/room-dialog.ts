import { html } from "../common/dom";
import { seatBadge } from "../common/seat";
import type { Status } from "../sdk";
import { find, findDialog, showText } from "./dom";
import { NameField } from "./name-field";
import { nameHint, plainHTTP } from "./wording";

interface RoomActions {
  /** The name is trimmed, and may be empty. */
  rename(name: string): void;
  /** Returns false if the host cannot be asked. */
  move(): boolean;
  leave(): void;
}

/** Who sits where, the guest's own name, and the ways out. */
export class RoomDialog {
  private readonly dialog = findDialog("room");
  private readonly link = find<HTMLInputElement>("#move-link");
  private readonly name: NameField;

  constructor(actions: RoomActions) {
    this.name = new NameField(find("#name"), actions.rename);
    this.dialog.addEventListener("close", () => this.name.save());
    find("#room-button").onclick = () => {
      this.name.reset();
      find("#move").hidden = true;
      this.dialog.showModal();
    };
    find("#move-button").onclick = () => actions.move() || this.showNoLink();
    find("#leave-button").onclick = actions.leave;
    find("#room-close").onclick = () => this.dialog.close();
    this.link.onclick = () => this.link.select();
  }

  setGame(game: string): void {
    find("#room-title").textContent = game || "This room";
  }

  show(status: Status): void {
    this.name.show(status);
    showText(find("#name-hint"), nameHint(status));
    const unseated = status.people.filter(({ seat }) => !seat).map(({ name }) => html("bdi", {}, name));
    find("#unseated").replaceChildren("Also here: ", ...unseated.flatMap((name, i) => (i > 0 ? [", ", name] : [name])));
    find("#unseated").hidden = unseated.length === 0;
    showText(find("#plain-http"), isSecureContext ? "" : plainHTTP(navigator.userAgent, status.rights));
    this.showSeats(status);
  }

  private showSeats({ guest: self, seats }: Status): void {
    const offered = seats.filter(({ reserved }) => reserved !== "no-slot");
    const rows = offered.map((seat) => {
      const { guest, name, away, reserved, locked } = seat;
      const holder = reserved ? "The streamer" : name;
      const note = away ? "away" : guest === self ? "you" : "";
      const row = html(
        "li",
        {},
        html("b", {}, String(seatBadge(seat).number)),
        html("bdi", {}, holder ?? (locked ? "Locked" : "Free")),
        html("i", {}, note),
      );
      row.dataset.colour = String(seatBadge(seat).colour);
      row.classList.toggle("free", !guest && !reserved && !locked);
      return row;
    });
    find("#seats").replaceChildren(...rows);
  }

  private showNoLink(): void {
    [find("#move").hidden, this.link.hidden] = [false, true];
    showText(
      find("#move-hint"),
      "The host does not answer, so there is no link yet. Try again once you are connected.",
    );
  }

  async showLink(link: string, seconds: number): Promise<void> {
    const hint = (first: string) =>
      showText(
        find("#move-hint"),
        `${first} in the other browser within ${Math.round(seconds / 60)} minutes. It works once.`,
      );
    [find("#move").hidden, this.link.hidden] = [false, false];
    this.link.value = link;
    this.link.focus();
    this.link.select();
    hint("Copy this link, and open it");
    // Plain HTTP has no clipboard, and some browsers refuse it.
    await navigator.clipboard?.writeText(link).then(
      () => hint("Copied. Paste it"),
      () => {},
    );
  }
}
