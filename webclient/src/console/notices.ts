import { html, setText } from "../common/dom";
import { keyedList } from "../common/list";
import type { Host } from "./host";
import { type Warning, warningsOf } from "./warnings";

export function notices(host: Host): HTMLElement {
  const list = html("ul", { class: "notices", "aria-live": "polite", "aria-label": "Warnings" });
  const show = keyedList<Warning>(
    list,
    ({ id }) => id,
    ({ tone }) => {
      const element = html("li", `notice ${tone}`);
      return { element, update: ({ text }) => setText(element, text) };
    },
  );
  host.watch((room) => show(warningsOf(room)));
  return list;
}
