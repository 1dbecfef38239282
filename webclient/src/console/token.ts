const key = "passpad.console";
const version = 1;

/** Moves the token from the address bar, where a stream might show it, to this tab's storage. */
export function takeToken(): string {
  const given = location.hash.slice(1).replace(/%20|[^A-Za-z0-9]/g, "");
  history.replaceState(null, "", location.pathname);
  try {
    if (given) sessionStorage.setItem(key, JSON.stringify({ version, token: given }));
    const saved = JSON.parse(sessionStorage.getItem(key) ?? "{}");
    return saved.version === version ? String(saved.token) : "";
  } catch {
    return given; // storage is switched off, so a reload needs the link again
  }
}
