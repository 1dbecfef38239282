import type { Guest } from "./room";

/** The most rows that a list of people has. A search finds the rest. */
export const mostListed = 50;

const plain = (text: string) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

/** Forgives case, accents and spaces around the query. */
export function matching<Person extends Pick<Guest, "id" | "name" | "outside_id"> & Partial<Guest>>(
  people: Person[],
  query: string,
): Person[] {
  const wanted = plain(query.trim());
  if (wanted === "") return people;
  return people.filter(
    ({ id, name, public_name = "", outside_id = "" }) =>
      id === wanted || plain(`${name}\n${public_name}\n${outside_id}`).includes(wanted),
  );
}

/** Players by seat, then the others in order of arrival. */
export function playersFirst(guests: Guest[]): Guest[] {
  const seated = guests.filter(({ seats }) => seats.length > 0).sort((a, b) => (a.seats[0] ?? 0) - (b.seats[0] ?? 0));
  return [...seated, ...guests.filter(({ seats }) => seats.length === 0)];
}
