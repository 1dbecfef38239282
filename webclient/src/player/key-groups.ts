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
