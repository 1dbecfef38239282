import assert from "node:assert/strict";
import { test } from "node:test";
import { codeIn } from "../src/player/link";
import { loadSettings, saveSettings } from "../src/player/settings";
import { badgeFor, endingFor, noticeFor } from "../src/player/wording";

function storage(text) {
  return () => ({
    getItem: () => text,
    setItem: (_key, value) => {
      text = value;
    },
  });
}

test("a code is found in a fragment, a pasted link or typed text", () => {
  const typed = ["#AB-CD", " http://127.0.0.1/#AB-CD\r\n", "#ab%20cd%20", "ab%", "#", ""];
  assert.deepEqual(typed.map(codeIn), ["AB-CD", "AB-CD", "ab cd", "ab%", "", ""]);
});

test("a name is remembered", () => {
  const open = storage(null);
  saveSettings(open, { name: "<b>ö</b>" });
  assert.deepEqual(loadSettings(open), { name: "<b>ö</b>" });
});

test("corrupt, foreign or blocked storage gives the defaults", () => {
  const blocked = () => {
    throw new Error("denied");
  };
  saveSettings(blocked, { name: "x" });
  const damaged = [null, "{", "null", '{"version":2,"name":"x"}', '{"version":1,"name":7}'].map(storage);
  for (const open of [blocked, ...damaged]) assert.deepEqual(loadSettings(open), { name: "" });
});

test("each failure offers the way on that can cure it, in the host's words", () => {
  const endings = ["wrong-code", "old-page", "host-gone", "new-code"].map((code) =>
    endingFor({ code, message: "why" }),
  );
  assert.deepEqual(
    endings.map(({ way }) => way),
    ["code", "reload", "retry", "retry"],
  );
  assert.ok(endings.every(({ title, reason }) => title && reason === "why"));
});

test("the badge shows the game's player numbers", () => {
  const seated = (...pads) => badgeFor({ rights: ["pad"], pads });
  assert.equal(badgeFor({ rights: [], pads: [] }), "Watching");
  assert.equal(seated({ seat: 1, player: 2 }), "Player 2");
  assert.equal(seated({ seat: 3, player: 3 }, { seat: 0 }, { seat: 1, player: 1 }), "Players 1, 3");
});

test("the host's notice comes before the page's own", () => {
  const notice = (text, pads) => noticeFor({ status: { notice: text, pads }, unknownPads: [] });
  assert.equal(notice("The display is lost", [{ seat: 0 }]), "The display is lost");
  assert.match(notice("", [{ seat: 0 }]), /seat is taken/);
  assert.equal(notice("", [{ seat: 1 }]), "");
});
