const storageKey = "passpad.reloaded";
const againAfterMs = 30_000;

/** Reloads a stale page. It returns false if that was tried a moment ago, or if it cannot tell. */
export function reloadOnce(): boolean {
  try {
    if (Date.now() - Number(sessionStorage.getItem(storageKey)) < againAfterMs) return false;
    sessionStorage.setItem(storageKey, String(Date.now()));
  } catch {
    return false;
  }
  location.reload();
  return true;
}
