import { html, setText } from "../common/dom";
import { keyedList } from "../common/list";
import { markSeat, TurnClock } from "../common/seat";
import { moreText, nameOf, reservedText } from "../common/words";
import type { Reservation } from "../sdk/status";

const placesShown = 5;

interface Seat {
  seat: number;
  player: number;
  /** Empty while the seat is free. */
  name: string;
  reserved?: Reservation;
  away: boolean;
  turn_left_ms: number;
}

export interface OverlayState {
  seats: Seat[];
  queue: string[];
  waiting: number;
  frozen: boolean;
}

function seatRow() {
  const [badge, name, clock] = [html("span", "badge"), html("span", "name"), new TurnClock()];
  const element = html("li", "card seat", badge, name, clock.element);
  const update = (seat: Seat) => {
    markSeat(element, badge, seat);
    setText(name, seat.name || (reservedText(seat) ?? "Free seat"));
    element.classList.toggle("free", seat.name === "" && seat.reserved !== "streamer");
    element.classList.toggle("away", seat.away);
    clock.set(seat.turn_left_ms);
  };
  return { element, update };
}

export function overlayView() {
  const [seats, places, more] = [html("ul", { "aria-label": "Seats" }), html("ol"), html("p")];
  const queue = html("section", "card queue", html("h2", {}, "Up next"), places, more);
  const paused = html("p", "card paused", "Controls paused");
  const showSeats = keyedList<Seat>(seats, ({ seat }) => seat, seatRow);
  const update = (state: OverlayState) => {
    showSeats(state.seats);
    const next = state.queue.slice(0, placesShown);
    places.replaceChildren(...next.map((name) => html("li", {}, html("span", "name", nameOf({ name })))));
    setText(more, moreText(state.waiting, next.length));
    queue.hidden = state.waiting === 0;
    paused.hidden = !state.frozen;
  };
  return { element: html("main", {}, seats, queue, paused), update };
}
