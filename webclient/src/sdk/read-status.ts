// Turns the host's `status` message into what a page is told.
import type { HostStatus, Person } from "./protocol";
import type { Companion, Seat, Status } from "./status";

/** The host leaves out what is empty or false, and gives times on its own clock. */
export function readStatus(told: HostStatus, guest: string): Status {
  const { name = "", queue } = told;
  const seats = told.seats ?? [];
  const onOurClock = (moment?: number) => moment && moment - told.now + Date.now();
  return {
    guest,
    name,
    unnamed: told.unnamed ?? false,
    nameFixed: told.name_fixed ?? false,
    publicName: told.public_name ?? name,
    people: companionsOf(guest, seats, told.people ?? []),
    standing: told.standing ?? false,
    lent: told.lent ?? false,
    padOnly: told.pad_only ?? false,
    game: told.game ?? "",
    streamer: told.streamer ?? "",
    stream: told.stream,
    lost: told.lost,
    rights: told.rights ?? [],
    keysPaused: told.keys_paused ?? false,
    pads: told.pads ?? [],
    seats: seats.map((seat) => ({ ...seat, ends: onOurClock(seat.ends) })),
    knocking: told.knocking ?? false,
    queue: queue && {
      place: queue.place,
      answerBy: onOurClock(queue.answer_by),
      ready: queue.ready ?? false,
      stalled: queue.stalled,
    },
    limit: told.limit ?? "none",
    codec: told.codec,
    encoder: told.encoder,
    cursor: told.cursor,
    absence: told.absence,
    notice: told.notice ?? "",
    touch: told.touch,
  };
}

/** Everyone but the guest themselves, once each. */
function companionsOf(self: string, seats: Seat[], unseated: Person[]): Companion[] {
  const seated = seats.flatMap(({ guest, name = "", seat }) => (guest ? [{ guest, name, seat }] : []));
  const all = [...seated, ...unseated.map(({ id, name, place }) => ({ guest: id, name, place }))];
  return all.filter(({ guest }, i) => guest !== self && all.findIndex((other) => other.guest === guest) === i);
}
