import { button, html } from "../common/dom";
import { toast } from "../common/toast";
import { field, group, textBox, toggle } from "./fields";
import type { Host } from "./host";
import { agreeTo } from "./question";
import { secretLink } from "./secret";
import { Sheet } from "./sheet";

/** Returns the function that opens it. */
export function inviteSheet(host: Host): () => void {
  const [name, outsideID, mayPlay] = [textBox("Optional"), textBox("chat:1234"), toggle()];
  const secret = secretLink("Invite");
  const made = group("Your new invite", secret.element);
  made.hidden = true;

  const form = html(
    "form",
    "group",
    field("Name", "Counts as approved, so the overlay shows it.", name),
    field(
      "Outside ID",
      "Such as a chat account's. It holds one place in the queue, and is banned with the guest.",
      outsideID,
    ),
    field("May take a free seat", "Otherwise they watch, and can raise a hand.", mayPlay),
    html("div", "actions", html("button", "primary", "Make an invite")),
  );
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    const invitee = { name: name.value, outside_id: outsideID.value.trim(), rights: mayPlay.checked ? ["pad"] : [] };
    const invite = await host.ask<{ url: string }>("POST", "/invites", invitee);
    if (!invite) return;
    secret.set(invite.url);
    made.hidden = false;
    toast("done", "Invite made");
  });

  async function voidAll() {
    const question = {
      title: "Void every unused invite?",
      text: "That includes those that a bot has made. Guests who are here stay.",
      action: "Void them",
    };
    if (!(await agreeTo(question)) || !(await host.ask("DELETE", "/invites"))) return;
    made.hidden = true;
    toast("done", "Unused invites voided");
  }

  const about = html("p", "quiet", "An invite lets one browser in, within a day, without knocking.");
  const sheet = new Sheet(
    "side",
    about,
    form,
    made,
    html("div", "group", html("div", "actions", button("Void unused invites", voidAll, "danger"))),
  );
  sheet.onClose = secret.hide;
  return () => sheet.open("Single-use invites");
}
