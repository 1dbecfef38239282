import { button, html } from "../common/dom";
import { nameOf } from "../common/words";
import type { Host } from "./host";
import { peopleList } from "./people-list";
import type { Ban } from "./room";
import { Sheet } from "./sheet";

/** Returns the function that opens it. */
export function bansSheet(host: Host): () => void {
  async function load(method: string, path: string) {
    const bans = await host.ask<Ban[]>(method, path);
    if (bans) people.update(bans.reverse());
  }
  const people = peopleList<Ban>("Search bans", "Nobody is banned.", (ban) => ({
    element: html(
      "li",
      {},
      html("span", "name grow", nameOf(ban)),
      html("small", "name", ban.outside_id ?? ""),
      button("Lift the ban", () => load("DELETE", `/bans/${ban.id}`)),
    ),
    update() {},
  }));
  const sheet = new Sheet("side", people.search, people.element);
  return () => {
    sheet.open("Bans");
    load("GET", "/bans");
  };
}
