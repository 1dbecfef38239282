import { button, html, setText } from "../common/dom";
import { keyedList } from "../common/list";
import { panel } from "../common/parts";
import { nameOf } from "../common/words";
import { ban } from "./guest-sheet";
import type { Host } from "./host";
import { keyHint } from "./keys";
import type { Guest } from "./room";

export function doorPanel(host: Host): HTMLElement {
  const list = html("ul", { class: "rows", "aria-live": "polite" });
  const element = panel("Knocking", [html("small", "grow end", keyHint("admit"), " admits the first")], list);
  element.classList.add("calling");
  const show = keyedList<Guest>(
    list,
    ({ id }) => id,
    (first) => {
      const name = html("span", "name grow");
      const row = html(
        "li",
        {},
        name,
        button("Ban", () => ban(host, first), "plain"),
        button("Refuse", () => host.change("DELETE", `/guests/${first.id}`)),
        button("Admit", () => host.change("POST", `/guests/${first.id}/admit`), "primary"),
      );
      return { element: row, update: (guest) => setText(name, nameOf(guest)) };
    },
  );
  host.watch(({ knocking }) => {
    show(knocking);
    element.hidden = knocking.length === 0;
  });
  return element;
}
