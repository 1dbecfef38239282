import { type OpenStorage, Stored } from "../common/storage";
import { type KeyMap, type PadLayout, parseKeyMap, parsePadLayout } from "../sdk";
import { saverCaps } from "./saver";

const record = (open: OpenStorage) => new Stored(open, "passpad", 1);
const maxPadLayouts = 16;
const isFraction = (value: unknown): value is number => typeof value === "number" && value >= 0 && value <= 1;

export interface Settings {
  name: string;
  /** The data saver's cap; 0 is off. */
  maxBitrate: number;
  muted?: boolean;
  /** From 0 to 1. */
  volume?: number;
  keyMap?: KeyMap;
  /** Each pad's name and layout, oldest first. */
  padLayouts?: [string, PadLayout][];
  /** The strength of vibration, from 0 (off) to 1. */
  haptics?: number;
  touchHidden?: boolean;
  /** As saved: the touch pad checks it. */
  touchLayout?: unknown;
}

/** Returns the defaults for whatever is missing or wrong. */
export function loadSettings(open: OpenStorage): Settings {
  const { name, maxBitrate, muted, volume, haptics, keyMap, padLayouts, touchHidden, touchLayout } =
    record(open).read();
  return {
    name: typeof name === "string" ? name : "",
    maxBitrate: saverCaps.find((cap) => cap === maxBitrate) ?? 0,
    ...(muted === true && { muted }),
    ...(isFraction(volume) && { volume }),
    ...(isFraction(haptics) && { haptics }),
    ...(!!keyMap && { keyMap: parseKeyMap(keyMap) }),
    ...(Array.isArray(padLayouts) && { padLayouts: parsePadLayouts(padLayouts) }),
    ...(touchHidden === true && { touchHidden }),
    ...(!!touchLayout && { touchLayout }),
  };
}

/** Saves these settings, and keeps the others. */
export function saveSettings(open: OpenStorage, change: Partial<Settings>): void {
  record(open).write({ ...loadSettings(open), ...change });
}

function parsePadLayouts(saved: unknown[]): [string, PadLayout][] {
  const pairs = saved.filter((pair): pair is [string, unknown] => Array.isArray(pair) && typeof pair[0] === "string");
  return pairs.slice(-maxPadLayouts).map(([name, layout]) => [name, parsePadLayout(layout)]);
}
