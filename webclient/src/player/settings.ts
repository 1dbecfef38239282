const storageKey = "passpad";
const version = 1;

export interface Settings {
  name: string;
}

/** A function, because a browser that blocks storage throws as soon as it is named. */
type OpenStorage = () => Pick<Storage, "getItem" | "setItem">;

/** Returns the defaults for whatever is missing, corrupt, of another version or out of reach. */
export function loadSettings(open: OpenStorage): Settings {
  try {
    const saved = JSON.parse(open().getItem(storageKey) ?? "{}");
    if (saved.version === version && typeof saved.name === "string") return { name: saved.name };
  } catch {
    // Settings are a convenience, and must never keep a guest out.
  }
  return { name: "" };
}

export function saveSettings(open: OpenStorage, settings: Settings): void {
  try {
    open().setItem(storageKey, JSON.stringify({ version, ...settings }));
  } catch {
    // They still hold until the page is closed.
  }
}
