import { button, html, setText } from "../common/dom";
import { keyedList } from "../common/list";
import { logo, panel } from "../common/parts";
import { markSeat, TurnClock } from "../common/seat";
import { moreText, nameOf, reservedText } from "../common/words";
import type { ModeratorOrder, Overview, Person } from "../sdk/protocol";
import type { Seat } from "../sdk/status";

type Send = (order: ModeratorOrder) => void;

/** Rows shift under a thumb, so this asks by name. */
function remove(send: Send, { id, name }: Person): void {
  if (confirm(`Remove ${nameOf({ name })} from the room?`)) send({ type: "remove", guest: id });
}

function peoplePanel(title: string, actions: (person: Person) => HTMLElement[]) {
  const [count, list, more] = [html("span", "quiet"), html("ul", "rows"), html("p", "quiet")];
  const element = panel(title, [count], list, more);
  const show = keyedList<Person>(
    list,
    ({ id }) => id,
    (first) => {
      const name = html("span", "name grow");
      return { element: html("li", {}, name, ...actions(first)), update: (person) => setText(name, nameOf(person)) };
    },
  );
  const update = (people: Person[], total: number) => {
    show(people);
    setText(count, String(total));
    setText(more, moreText(total, people.length));
    element.hidden = total === 0;
  };
  return { element, update };
}

function seatRow(send: Send, first: Seat) {
  const [badge, name, clock] = [html("span", "badge"), html("span", "name grow"), new TurnClock()];
  const skip = button("Skip", () => send({ type: "skip", seat: first.seat }));
  const kick = button("Remove", () => remove(send, { id: first.guest ?? "", name: first.name ?? "" }), "danger");
  const element = html("li", {}, badge, name, clock.element, skip, kick);
  const update = ({ seat, room }: { seat: Seat; room: Overview }) => {
    markSeat(element, badge, seat);
    setText(name, seat.guest ? nameOf(seat) + (seat.away ? " (away)" : "") : (reservedText(seat) ?? "Free"));
    element.classList.toggle("free", !seat.guest);
    clock.set(seat.ends ? Math.max(1, seat.ends - room.now) : 0);
    kick.hidden = skip.hidden = !seat.guest;
  };
  return { element, update };
}

export function moderatorView(send: Send) {
  const removal = (person: Person) => [button("Remove", () => remove(send, person), "danger")];
  const knocking = peoplePanel("Knocking", ({ id }) => [
    button("Refuse", () => send({ type: "remove", guest: id })),
    button("Admit", () => send({ type: "admit", guest: id }), "primary"),
  ]);
  knocking.element.classList.add("calling");
  const [queue, guests] = [peoplePanel("Queue", removal), peoplePanel("Guests", removal)];
  const seats = html("ul", "rows");
  const showSeats = keyedList<{ seat: Seat; room: Overview }>(
    seats,
    ({ seat }) => `${seat.seat} ${seat.guest}`,
    ({ seat }) => seatRow(send, seat),
  );
  const next = button("Call the next", () => send({ type: "skip", seat: 0 }));
  const freeze = button("", () => send({ type: "freeze" }), "freeze");
  const trouble = html("p", { class: "notice", role: "alert" });
  const controls = html(
    "fieldset",
    { hidden: "" },
    knocking.element,
    panel("Seats", [html("span", "grow"), next], seats),
    queue.element,
    guests.element,
    html("footer", {}, freeze),
  );

  const setTrouble = (text: string) => {
    setText(trouble, text);
    controls.disabled = text !== "";
  };
  return {
    elements: [html("header", "line", logo(), html("span", "quiet", "Moderator")), html("main", {}, trouble, controls)],
    setTrouble,
    end(reason: string) {
      setTrouble(reason);
      controls.remove();
    },
    update(room: Overview) {
      setTrouble("");
      controls.hidden = false;
      knocking.update(room.knocking, room.knocking.length);
      showSeats(room.seats.map((seat) => ({ seat, room })));
      queue.update(room.queue, room.waiting);
      guests.update(room.guests, room.present);
      next.hidden = room.waiting === 0;
      freeze.disabled = room.frozen;
      setText(freeze, room.frozen ? "Frozen. Only the streamer can resume" : "Freeze all input");
    },
  };
}
