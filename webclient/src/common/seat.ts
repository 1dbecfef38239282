import { html, setText } from "./dom";
import { clockText } from "./words";

const colours = 4;
const tickMs = 200;
const hurryMs = 10_000;

/** Gives an element's badge the number that the game shows, and that player's colour. */
export function markSeat(
  element: HTMLElement,
  badge: HTMLElement,
  { seat, player }: { seat: number; player?: number },
): void {
  const number = player || seat;
  element.dataset.colour = String(((number - 1) % colours) + 1);
  setText(badge, String(number));
}

/** Counts a turn down between the host's reports. It stops by itself once it is off the page. */
export class TurnClock {
  readonly element = html("span", { class: "clock", role: "timer", "aria-label": "Time left" });
  private timer?: number;

  /** A time of 0 means that the turn has no end, as while the room is frozen. */
  set(leftMs: number): void {
    clearInterval(this.timer);
    this.element.hidden = leftMs === 0;
    this.show(leftMs);
    if (leftMs === 0) return;
    const ends = performance.now() + leftMs;
    this.timer = setInterval(() => {
      if (this.element.isConnected) this.show(ends - performance.now());
      else clearInterval(this.timer);
    }, tickMs);
  }

  private show(leftMs: number): void {
    setText(this.element, clockText(leftMs));
    this.element.classList.toggle("hurry", leftMs <= hurryMs);
  }
}
