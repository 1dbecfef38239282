import assert from "node:assert/strict";
import { test } from "node:test";
import { nextAspect } from "../src/common/aspect";
import { codeIn } from "../src/common/link";
import { DoubleTapGuard } from "../src/player/double-tap";
import { loadSettings, saveSettings } from "../src/player/settings";
import {
  badgeFor,
  endingFor,
  lossOf,
  noticesFor,
  plainHTTP,
  plainHTTPLoss,
  statsRows,
  turnFor,
} from "../src/player/wording";
import { readStatus } from "../src/sdk/read-status";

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

test("the video's aspect ratio holds through rounding, and follows a new source", () => {
  const aspect = nextAspect(0, 1366, 768);
  assert.equal(aspect, 1366 / 768);
  assert.deepEqual([nextAspect(aspect, 480, 270), nextAspect(aspect, 0, 0)], [aspect, aspect]);
  assert.equal(nextAspect(aspect, 1280, 800), 1.6);
});

test("the overlay names the limit, and has a dash for one that it does not know", () => {
  const named = ["network", "host", "uplink", "new"].map((limit) => statsRows({ limit }).at(-1)[1]);
  assert.deepEqual(named, ["The network", "The host’s CPU", "The host’s uplink", "–"]);
});

test("the overlay names the codec and the encoder", () => {
  const named = (status) => statsRows(statusWith(status)).slice(-3, -1).flat();
  assert.deepEqual(named({ codec: "h264-main", encoder: "x264" }), ["Codec", "H.264 Main", "Encoder", "x264"]);
  assert.deepEqual(named({ codec: "new", encoder: "newer" }), ["Codec", "new", "Encoder", "newer"]);
  assert.deepEqual(named({ stream: "sfu" }), ["Codec", "H.264", "Encoder", "–"]);
  assert.deepEqual(named({}), ["Codec", "–", "Encoder", "–"]);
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
    endings.map(({ next }) => next),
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
  assert.equal(seated({ seat: 10 }, { seat: 9 }), "Players 9, 10");
});

test("the host's notice does not take the place of the page's own", () => {
  const notices = (notice, pads) => noticesFor({ status: { notice, pads }, unknownPads: [] });
  const { host, hints } = notices("The display is lost", [{ seat: 1 }, { seat: 0 }]);
  assert.equal(host, "The display is lost");
  assert.match(hints.noSeat, /seat is taken/);
  assert.equal(Object.values(notices("", [{ seat: 1 }]).hints).join(""), "");
});

const statusWith = (fields) => readStatus({ now: 0, stream: "direct", ...fields }, "me");

test("a second tap is not taken for the button's next meaning", () => {
  const guard = new DoubleTapGuard();
  assert.ok(guard.allows("raise", 0));
  guard.aim("raise", 0);
  assert.deepEqual(
    [guard.allows("raise", 250), guard.allows("lower", 500), guard.allows("lower", 700)],
    [true, false, true],
  );
});

test("Ready? counts down only with video, and its answer leaves no button behind", () => {
  const turn = (place) => turnFor(statusWith({ queue: { place: 1, answer_by: 10_000, ...place } }), Date.now());
  assert.deepEqual(turn({ stalled: true }), {
    text: "Ready? Press anything",
    action: "confirm",
    urgent: true,
    asks: true,
  });
  assert.match(turn({}).text, /within \d+ s/);
  assert.equal(turn({ ready: true }).action, undefined);
});

test("a resting player is warned, and each loss is told once", () => {
  assert.match(turnFor(statusWith({ seats: [{ seat: 1, guest: "me", resting: true }] }), 0).text, /Still there/);
  assert.equal(turnFor(statusWith({ seats: [{ seat: 1, guest: "other", resting: true }] }), 0).text, "");
  for (const [lost, words] of Object.entries({ silent: /answer/, idle: /idle/, unplugged: /unplugged/ })) {
    assert.match(lossOf(statusWith({}), statusWith({ lost })), words);
    assert.equal(lossOf(statusWith({ lost }), statusWith({ lost })), "");
  }
});

test("a player whose keys are paused is told, and can ask for another turn", () => {
  const status = statusWith({ rights: ["pad", "keyboard"], keys_paused: true });
  assert.match(noticesFor({ status, unknownPads: [] }).hints.keysPaused, /keys and mouse are paused/);
  assert.deepEqual([turnFor(status, 0).action, badgeFor(status)], ["raise", ""]);
});

test("the notice of plain HTTP names only what this guest's browser loses", () => {
  const chrome = "Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 Chrome/140.0.0.0 Mobile Safari/537.36";
  const safari = "Mozilla/5.0 (iPhone) AppleWebKit/605.1.15 Version/18.4 Mobile/15E148 Safari/604.1";
  const firefox = (version) => `Mozilla/5.0 (X11; Linux x86_64) Gecko/20100101 Firefox/${version}.0`;
  assert.match(plainHTTPLoss(chrome, ["pad", "keyboard"]), /cannot pass on keys such as Escape\./);
  assert.match(plainHTTPLoss(firefox(115), ["pad"]), /cannot read controllers\./);
  for (const browser of [safari, firefox(153)]) assert.equal(plainHTTPLoss(browser, ["pad", "keyboard"]), "");
  assert.equal(plainHTTPLoss(chrome, ["pad"]), "");
  assert.match(plainHTTP(chrome, ["pad"]), /^This link is plain HTTP\. .* still encrypted\.$/);
});
