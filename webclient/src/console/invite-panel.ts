import { button, html, setText } from "../common/dom";
import { panel } from "../common/parts";
import type { Host } from "./host";
import { inviteSheet } from "./invite-sheet";
import { linksSheet } from "./links-sheet";
import { reachSheet } from "./reach-sheet";
import { copy } from "./secret";
import { uploadText } from "./upload";

export function invitePanel(host: Host): HTMLElement {
  const [scope, trouble] = [html("span", "tag"), html("p", "exposing")];
  const upload = html("p", "quiet");
  host.watch((room) => setText(upload, uploadText(room.upload)));
  const row = (name: "play" | "watch" | "queue" | "moderator" | "overlay", title: string, hint: string) => {
    const action = button("Copy", () => copy(host.reach?.links[name], title));
    action.setAttribute("aria-label", `Copy the ${title.toLowerCase()}`);
    return html("li", {}, html("span", "grow", title, html("small", {}, hint)), action);
  };
  host.watch(() => {
    setText(scope, host.reach?.links.scope ?? "");
    scope.classList.toggle("good", host.reach?.links.scope === "internet");
    // A finding may hold an address, so only the sheet spells it out.
    setText(
      trouble,
      host.reach?.findings?.some(({ ok }) => !ok) ? "A way to the internet is failing. The button below says why." : "",
    );
  });
  return panel(
    "Invite",
    [html("span", "grow"), scope],
    html(
      "ul",
      "rows grow",
      row("play", "Play link", "For friends: takes a free seat"),
      row("watch", "Watch link", "For an audience: can queue"),
      row("queue", "Queue link", "For a stream's chat: no picture"),
      row("moderator", "Moderator link", "To run the room from a phone"),
      row("overlay", "Overlay address", "For OBS, on this PC"),
    ),
    upload,
    trouble,
    html("div", "pair", button("Links and QR", linksSheet(host)), button("Single-use invites", inviteSheet(host))),
    button("Invite over the internet", reachSheet(host), "primary"),
  );
}
