import { html, setText } from "../common/dom";
import { keyedList, type Row } from "../common/list";
import { moreText } from "../common/words";
import { textBox } from "./fields";
import type { Ban } from "./room";
import { matching, mostListed } from "./search";

/** A bounded list with a search. `empty` is shown while there is nobody to list. */
export function peopleList<Person extends Ban>(label: string, empty: string, makeRow: (first: Person) => Row<Person>) {
  const [search, list, note] = [textBox(label, "search"), html("ul", "rows"), html("p", "quiet")];
  search.setAttribute("aria-label", label);
  const show = keyedList<Person>(list, ({ id }) => id, makeRow);
  let everyone: Person[] = [];

  function update(people: Person[]) {
    everyone = people;
    const found = matching(people, search.value);
    show(found.slice(0, mostListed));
    if (found.length > mostListed) setText(note, `${moreText(found.length, mostListed)}: search to find them`);
    else if (found.length > 0) setText(note, "");
    else setText(note, people.length > 0 ? "Nobody matches that." : empty);
  }
  search.addEventListener("input", () => update(everyone));
  return { search, element: html("div", "people", list, note), update };
}
