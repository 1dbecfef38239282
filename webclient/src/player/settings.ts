import { type KeyMap, type PadLayout, parseKeyMap, parsePadLayout } from "../sdk";
import { saverCaps } from "./saver";

const storageKey = "passpad";
const version = 1;
const maxPadLayouts = 16;

export interface Settings {
  name: string;
  /** The data saver's cap. Settings that were saved without it have it off. */
  maxBitrate: number;
  keyMap?: KeyMap;
  /** Each pad's name and layout, oldest first. */
  padLayouts?: [string, PadLayout][];
  /** The strength of vibration, from 0 (off) to 1. */
  haptics?: number;
  /** As saved: the touch pad checks it. */
  touchLayout?: unknown;
}

/** A function, because a browser that blocks storage throws as soon as it is named. */
type OpenStorage = () => Pick<Storage, "getItem" | "setItem">;

/** Returns the defaults for whatever is missing, corrupt, of another version or out of reach. */
export function loadSettings(open: OpenStorage): Settings {
  try {
    const saved = JSON.parse(open().getItem(storageKey) ?? "{}");
    if (saved.version === version) {
      return {
        name: typeof saved.name === "string" ? saved.name : "",
        maxBitrate: saverCaps.includes(saved.maxBitrate) ? saved.maxBitrate : 0,
        ...(typeof saved.haptics === "number" &&
          saved.haptics >= 0 &&
          saved.haptics <= 1 && { haptics: saved.haptics }),
        ...(saved.keyMap && { keyMap: parseKeyMap(saved.keyMap) }),
        ...(Array.isArray(saved.padLayouts) && { padLayouts: parsePadLayouts(saved.padLayouts) }),
        ...(saved.touchLayout && { touchLayout: saved.touchLayout }),
      };
    }
  } catch {
    // Settings are a convenience, and must never keep a guest out.
  }
  return { name: "", maxBitrate: 0 };
}

function parsePadLayouts(saved: unknown[]): [string, PadLayout][] {
  const pairs = saved.filter((pair) => Array.isArray(pair)).slice(-maxPadLayouts);
  return pairs.map(([name, layout]) => [String(name), parsePadLayout(layout)]);
}

/** Saves these settings, and keeps the others. */
export function saveSettings(open: OpenStorage, change: Partial<Settings>): void {
  try {
    open().setItem(storageKey, JSON.stringify({ version, ...loadSettings(open), ...change }));
  } catch {
    // They still hold until the page is closed.
  }
}
