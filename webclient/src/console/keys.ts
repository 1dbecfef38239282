import { html } from "../common/dom";
import type { Host } from "./host";

/** The host's global keys, each with Ctrl and Alt. */
const letters = { freeze: "P", resume: "R", blank: "B", admit: "A", skip: "N" };

export const keyName = (action: keyof typeof letters) => `Ctrl+Alt+${letters[action]}`;
export const keyHint = (action: keyof typeof letters) => html("kbd", {}, keyName(action));

/** The page gets these keys only where the host could not grab them, as on Wayland. */
export function listenForKeys(host: Host): void {
  let actions: Record<string, () => unknown> = {};
  host.watch(({ blank, knocking: [first] }) => {
    actions = {
      [letters.freeze]: () => host.change("POST", "/freeze"),
      [letters.resume]: () => host.change("DELETE", "/freeze"),
      [letters.blank]: () => host.change(blank ? "DELETE" : "POST", "/blank"),
      [letters.admit]: () => first && host.change("POST", `/guests/${first.id}/admit`),
      [letters.skip]: () => host.change("POST", "/skip"),
    };
  });
  document.addEventListener("keydown", (event) => {
    const action = event.ctrlKey && event.altKey && !event.repeat && actions[event.key.toUpperCase()];
    if (!action) return;
    event.preventDefault();
    action();
  });
}
