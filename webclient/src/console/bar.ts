import { button, html, setText } from "../common/dom";
import { logo } from "../common/parts";
import type { Contact, Host } from "./host";
import { keyName } from "./keys";
import { noSource, type Room } from "./room";

function stateOf(contact: Contact, room?: Room): string {
  if (contact !== "live" || !room) return contact === "connecting" ? "Connecting" : "Offline";
  if (room.frozen) return "Frozen";
  if (room.blank) return "Blank";
  return room.source.id === noSource ? "Not sharing" : "Live";
}

function switchButton(onClick: (event: MouseEvent) => unknown) {
  const [label, key] = [html("span"), html("kbd")];
  const element = button([label, key], onClick, "switch-button");
  const update = (on: boolean, text: string, keys: string) => {
    element.classList.toggle("on", on);
    setText(label, text);
    setText(key, keys);
  };
  return { element, update };
}

/** The top of the page, which nothing ever covers. */
export function bar(host: Host) {
  let room: Room | undefined;
  const [state, summary] = [html("span", { class: "state", role: "status" }), html("span", "quiet grow summary")];
  const freeze = switchButton(({ detail: clicks }) => {
    if (!room?.frozen) host.change("POST", "/freeze");
    else if (clicks < 2) host.change("DELETE", "/freeze"); // a panicked double click must not resume
  });
  const blank = switchButton(() => host.change(room?.blank ? "DELETE" : "POST", "/blank"));

  const update = () => {
    state.dataset.state = stateOf(host.contact, room);
    setText(state, state.dataset.state);
    freeze.element.hidden = blank.element.hidden = !room;
    if (!room) return;
    const { frozen, guests, knocking, queue } = room;
    freeze.update(frozen, frozen ? "Resume" : "Freeze", keyName(frozen ? "resume" : "freeze"));
    blank.update(room.blank, room.blank ? "Unblank" : "Blank", keyName("blank"));
    const playing = guests.filter(({ seats }) => seats.length > 0).length;
    setText(summary, `${playing} playing · ${queue.length} waiting · ${guests.length.toLocaleString("en")} here`);
    document.title = `${knocking.length > 0 ? `(${knocking.length} knocking) ` : ""}passpad console`;
  };
  host.watch((latest) => {
    room = latest;
    update();
  });
  update();
  return { element: html("header", "bar", logo(), state, summary, freeze.element, blank.element), update };
}
