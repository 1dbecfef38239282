import type { KeyAction } from "../sdk";

export interface KeyGroup {
  label: string;
  actions: KeyAction[];
}

const ways = ["up", "left", "down", "right"] as const;
const buttons = ["A", "B", "X", "Y", "LB", "RB", "LT", "RT", "LS", "RS", "Start", "Back", "Guide"];

/** The pad's parts, in the order in which the page lists their keys. */
export const keyGroups: readonly KeyGroup[] = [
  { label: "Left stick", actions: ways.map((way) => `left-stick ${way}` as const) },
  { label: "D-pad", actions: [...ways] },
  { label: "Right stick", actions: ways.map((way) => `right-stick ${way}` as const) },
  ...buttons.map((label) => ({ label, actions: [label.toLowerCase() as KeyAction] })),
];

const signs: Record<string, string> = {
  ...{ ArrowUp: "↑", ArrowLeft: "←", ArrowDown: "↓", ArrowRight: "→", Comma: ",", Period: ".", Slash: "/" },
  ...{ Semicolon: ";", Quote: "'", BracketLeft: "[", BracketRight: "]", Backslash: "\\", Minus: "-", Equal: "=" },
  ...{ Backquote: "`", ShiftLeft: "L Shift", ShiftRight: "R Shift" },
};

/** A key's name on a US keyboard. */
export function keyName(code: string): string {
  return signs[code] ?? code.replace(/^(Key|Digit)/, "").replace("Numpad", "Num ");
}
