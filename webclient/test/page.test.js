import assert from "node:assert/strict";
import { test } from "node:test";
import { codeIn } from "../src/common/link";
import { loadSettings, saveSettings } from "../src/player/settings";
import { nextShape } from "../src/player/shape";
import { badgeFor, endingFor, noticeFor, statsRows } from "../src/player/wording";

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

test("a name and a cap are remembered", () => {
  const open = storage(null);
  saveSettings(open, { name: "<b>ö</b>", maxBitrate: 500_000 });
  assert.deepEqual(loadSettings(open), { name: "<b>ö</b>", maxBitrate: 500_000 });
});

test("a missing or unknown cap is off, and costs no other setting", () => {
  for (const cap of ["", ',"maxBitrate":7', ',"maxBitrate":"500000"']) {
    assert.deepEqual(loadSettings(storage(`{"version":1,"name":"x"${cap}}`)), { name: "x", maxBitrate: 0 });
  }
});

test("the picture's shape holds through rounding, and follows a new source", () => {
  const shape = nextShape(0, 1366, 768);
  assert.equal(shape, 1366 / 768);
  assert.deepEqual([nextShape(shape, 480, 270), nextShape(shape, 0, 0)], [shape, shape]);
  assert.equal(nextShape(shape, 1280, 800), 1.6);
});

test("the overlay names the limit, and has a dash for one that it does not know", () => {
  const named = ["network", "host", "uplink", "new"].map((limit) => statsRows(limit).at(-1)[1]);
  assert.deepEqual(named, ["The network", "The host’s CPU", "The host’s uplink", "–"]);
});

test("corrupt, foreign or blocked storage gives the defaults", () => {
  const blocked = () => {
    throw new Error("denied");
  };
  saveSettings(blocked, { name: "x" });
  const damaged = [null, "{", "null", '{"version":2,"name":"x"}', '{"version":1,"name":7}'].map(storage);
  for (const open of [blocked, ...damaged]) assert.deepEqual(loadSettings(open), { name: "", maxBitrate: 0 });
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
  const seated = (...pads) => badgeFor({ rights: ["pad"], pads, guest: "me", seats: [{ seat: 4, guest: "me" }] });
  assert.equal(badgeFor({ rights: [], pads: [] }), "Watching");
  assert.equal(seated(), "Player 4");
  assert.equal(seated({ seat: 1, player: 2 }), "Player 2");
  assert.equal(seated({ seat: 3, player: 3 }, { seat: 0 }, { seat: 1, player: 1 }), "Players 1, 3");
});

test("the host's notice comes before the page's own", () => {
  const notice = (text, pads) => noticeFor({ status: { notice: text, pads }, unknownPads: [] });
  assert.equal(notice("The display is lost", [{ seat: 0 }]), "The display is lost");
  assert.match(notice("", [{ seat: 1 }, { seat: 0 }]), /seat is taken/);
  assert.equal(notice("", [{ seat: 1 }]), "");
});
