// The page's sign-in: this start's token, and the lasting key with which a bookmark gets the next start's.
import { Stored } from "../../common/storage";

const thisTab = new Stored(() => sessionStorage, "passpad.console", 1);
const thisBrowser = new Stored(() => localStorage, "passpad.bookmark", 1);

let token = takeToken();
// A restarted host's link differs only after the #, so opening it in this tab loads nothing.
addEventListener("hashchange", () => {
  token = takeToken();
});

/** Moves the token from the address bar, where a stream might show it, to this tab's storage. */
function takeToken(): string {
  const given = location.hash.slice(1).replace(/%20|[^A-Za-z0-9]/g, "");
  history.replaceState(null, "", location.pathname);
  if (given) {
    thisTab.write({ token: given });
    return given;
  }
  const { token: kept } = thisTab.read();
  return typeof kept === "string" ? kept : "";
}

export const currentToken = () => token;

/** The host takes the key only from the streamer's own account, so another user's program cannot use it. */
export const keepBookmarkKey = (key: string) => thisBrowser.write({ key });

/** Gets this start's token for the bookmark's key. It gives false if there is no key, or the host refuses it. */
export async function signInAgain(signal: AbortSignal): Promise<boolean> {
  const { key } = thisBrowser.read();
  if (typeof key !== "string") return false;
  const reply = await fetch("sign-in", { headers: { Authorization: `Bearer ${key}` }, signal });
  if (!reply.ok) return false;
  token = (await reply.json()).token;
  thisTab.write({ token });
  return true;
}
