import type { Mixer } from "./mixer";

/** Feeds the window's keys to the mixer, apart from those that the page and the browser need. */
export function listenToKeys(mixer: Mixer, signal: AbortSignal): void {
  const down = (event: KeyboardEvent) => {
    if (!mixer.uses(event.code) || isForPage(event)) return;
    if (!mixer.has("keyboard") && (event.ctrlKey || event.metaKey || event.altKey)) return;
    event.preventDefault();
    if (!event.repeat) mixer.setKey(event.code, true, performance.now());
  };
  const up = (event: KeyboardEvent) => {
    // macOS reports no release for keys let go while Command was down.
    if (event.key === "Meta") mixer.releaseKeys(performance.now());
    else mixer.setKey(event.code, false, performance.now());
  };
  window.addEventListener("keydown", down, { signal });
  window.addEventListener("keyup", up, { signal });
}

function isForPage({ target, code, shiftKey }: KeyboardEvent): boolean {
  // The way out to the page's buttons when Tab itself goes to the game.
  if (code === "Tab" && shiftKey) return true;
  if (!(target instanceof HTMLElement)) return false;
  if (target.isContentEditable || target.closest("input, textarea, select, dialog[open]")) return true;
  return target.matches("button, a") && ["Tab", "Enter", "Space", "Escape"].includes(code);
}
