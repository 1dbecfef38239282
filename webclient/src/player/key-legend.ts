import { html } from "../common/dom";
import type { KeyMap, Right } from "../sdk";
import { find } from "./dom";
import { keyGroups, keyName } from "./key-names";

/** Shows what the keys do under these rights. */
export function showKeyLegend(rights: readonly Right[], map: KeyMap): void {
  const legend = find("#keys");
  const asKeys = rights.includes("keyboard");
  legend.hidden = !asKeys && !rights.includes("pad");
  find("#keys-button").hidden = asKeys || legend.hidden;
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
