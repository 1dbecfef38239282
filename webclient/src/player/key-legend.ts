import { keyMap, type Right } from "../sdk";
import { create, find } from "./dom";

const arrows: Record<string, string> = { ArrowUp: "↑", ArrowLeft: "←", ArrowDown: "↓", ArrowRight: "→" };

/** Shows what the keys do under these rights. */
export function showKeyLegend(rights: readonly Right[]): void {
  const legend = find("#keys");
  legend.hidden = !rights.includes("keyboard") && !rights.includes("pad");
  legend.replaceChildren(
    ...(rights.includes("keyboard")
      ? [create("span", "Your keys go to the game."), entry(["Shift", "Tab"], "Reach the buttons")]
      : keyMap.map(({ keys, label }) => entry(Object.keys(keys), label))),
  );
}

function entry(codes: string[], label: string): HTMLElement {
  return create("span", ...codes.map((code) => create("kbd", arrows[code] ?? code.replace("Key", ""))), label);
}
