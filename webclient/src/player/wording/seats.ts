import { seatBadge } from "../../common/seat";
import type { Status } from "../../sdk";

/** The seats that this guest holds. */
export const ownSeats = ({ guest, seats }: Status) => seats.filter((seat) => seat.guest === guest);
export const isSeated = (status: Status) => ownSeats(status).length > 0;

/** The colour of their first seat, if they have one. */
export const ownColour = (status: Status) => ownSeats(status).map((seat) => seatBadge(seat).colour)[0];

export function badgeFor(status: Status): string {
  const { stream, rights, pads, queue, keysPaused, absence } = status;
  if (rights.length === 0) return stream === "none" ? "" : "Watching";
  const seatedPads = pads.filter(({ seat }) => seat > 0);
  const players = (seatedPads.length > 0 ? seatedPads : ownSeats(status)).map((seat) => seatBadge(seat).number);
  players.sort((a, b) => a - b);
  if (players.length > 0) return `${players.length > 1 ? "Players" : "Player"} ${players.join(", ")}`;
  if (status.standing) return status.padOnly ? "" : "Watching";
  if (queue || keysPaused || absence) return "";
  if (rights.includes("keyboard")) return "Keyboard on";
  return rights.includes("pad") ? "Press to play" : "";
}
