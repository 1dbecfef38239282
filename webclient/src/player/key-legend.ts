import { html } from "../common/dom";
import { keyName } from "../common/key-name";
import type { KeyMap, Right } from "../sdk";
import { find } from "./dom";
import { keyGroups } from "./key-groups";
import type { Messages } from "./messages";

/** Shows what the keys do under these rights. */
export function showKeyLegend(messages: Messages, rights: readonly Right[], map: KeyMap): void {
  const legend = find("#keys");
  const asKeys = rights.includes("keyboard");
  messages.offer(legend, "legend", asKeys || rights.includes("pad"));
  find("#keys-button").hidden = asKeys || !rights.includes("pad");
  legend.replaceChildren(
    ...(asKeys
      ? [html("span", {}, "Your keys go to the game."), entry(["Shift", "Tab"], "Reach the buttons")]
      : keyGroups.map(({ actions, label }) =>
          entry(
            actions.map((action) => map[action]),
            label,
          ),
        )),
  );
}

function entry(codes: string[], label: string): HTMLElement {
  return html("span", {}, ...codes.map((code) => html("kbd", {}, keyName(code))), label);
}
