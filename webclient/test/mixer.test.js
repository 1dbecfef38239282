import assert from "node:assert/strict";
import { test } from "node:test";
import { Mixer } from "../src/sdk/input/mixer";
import { atRest, press, tilt } from "../src/sdk/input/pad";

const [A, B, X] = [0x1000, 0x2000, 0x4000];
const keyW = 17;

/** A mixer on a simulated clock, whose packets are read back into `sent`. */
function rig(rights = ["pad"]) {
  const link = { now: 0, open: true, sent: [] };
  link.mixer = new Mixer((packet) => link.open && link.sent.push({ at: link.now, ...parse(packet) }) > 0);
  link.mixer.setRights(rights, 0);
  link.key = (code, down) => link.mixer.setKey(code, down, link.now);
  link.poll = (ms, pads = []) => {
    for (const end = link.now + ms; link.now < end; ) {
      link.now += 4;
      link.mixer.setPads(pads, link.now);
    }
  };
  link.last = (type = "pad") => link.sent.findLast((packet) => packet.type === type);
  return link;
}

function parse(packet) {
  const wire = Buffer.from(packet);
  const words = (from, to, step) =>
    Array.from({ length: (to - from) / step }, (_, index) => wire.readUInt16LE(from + index * step));
  const header = { sequence: wire.readUInt16LE(0), session: wire.readUInt32LE(2) };
  if (wire[6] === 4) return { ...header, type: "keys", held: words(10, 10 + wire[9] * 2, 2) };
  const [buttons, lx, ly] = [wire.readUInt16LE(7), wire.readInt16LE(11), wire.readInt16LE(13)];
  return { ...header, type: "pad", buttons, lx, ly, count: wire.readUInt16LE(19), recent: words(21, wire.length, 4) };
}

test("nothing is sent, so no seat is taken, before the first input", () => {
  const link = rig();
  link.key("KeyP", true);
  link.mixer.setTouch(atRest, 0);
  link.mixer.releaseAll(0);
  link.poll(1000, [atRest]);
  assert.deepEqual(link.sent, []);
});

test("a change leaves at once, is repeated briefly, and then at least every 100 ms", () => {
  const link = rig();
  link.key("Space", true);
  link.poll(300);
  assert.deepEqual(
    link.sent.map(({ at, sequence, buttons }) => [at, sequence, buttons]),
    [0, 8, 24, 104, 184, 264].map((at, sequence) => [at, sequence, A]),
  );
});

test("a tap made while the channel is backed up survives in the history", () => {
  const link = rig();
  link.open = false;
  link.key("Space", true);
  link.key("Space", false);
  link.poll(40);
  link.open = true;
  link.poll(4);
  assert.equal(link.sent.length, 1);
  const { buttons, count, recent } = link.last();
  assert.deepEqual({ buttons, count, recent }, { buttons: 0, count: 2, recent: [A, 0] });
});

test("the history holds eight changes, for half a second", () => {
  const link = rig();
  for (let change = 0; change < 11; change++) link.key("Space", change % 2 === 0);
  assert.deepEqual(link.last().recent, [0, A, 0, A, 0, A, 0, A]);
  link.poll(600);
  assert.deepEqual([link.last().count, link.last().recent], [11, []]);
});

test("a trigger is a change only as it passes 30, and a stick never", () => {
  const link = rig();
  const counts = [30, 31, 255, 30].map((lt) => {
    link.poll(4, [{ ...atRest, lt, lx: lt * 100 }]);
    return link.last().count;
  });
  assert.deepEqual(counts, [0, 1, 1, 2]);
});

test("keys, touch and the first pad share a session; a second pad has its own", () => {
  const link = rig();
  link.key("Space", true);
  link.mixer.setTouch(press("b"), 0);
  link.poll(4, [press("x"), tilt("left-stick", -1, 0)]);
  const [first, second] = link.sent.slice(-2);
  assert.deepEqual([first.session, first.buttons, first.lx], [link.sent[0].session, A | B | X, 0]);
  assert.deepEqual([second.buttons, second.lx], [0, -32768]);
  assert.notEqual(second.session, first.session);
});

test("W is up, and opposite keys cancel", () => {
  const link = rig();
  for (const code of ["KeyW", "KeyA", "KeyD"]) link.key(code, true);
  assert.equal(link.last().ly, 32767);
  assert.ok(Math.abs(link.last().lx) <= 1);
});

test("with the keyboard right, keys go as keys, sixteen at most, and take no seat", () => {
  const link = rig(["pad", "keyboard"]);
  for (const letter of "WABCDEFGHIJKLMNOPQ") link.key(`Key${letter}`, true);
  assert.deepEqual([link.last("keys").held[0], link.last("keys").held.length], [keyW, 16]);
  assert.equal(link.last("pad"), undefined);
});

test("losing the keyboard right releases the keys and leaves the pad", () => {
  const link = rig(["pad", "keyboard"]);
  link.key("KeyW", true);
  link.mixer.setTouch(press("a"), 0);
  link.mixer.setRights(["pad"], 0);
  link.poll(100);
  assert.deepEqual([link.last("keys").held, link.last().buttons], [[], A]);
});

test("releasing everything is sent at once", () => {
  const link = rig(["pad", "keyboard"]);
  link.key("KeyW", true);
  link.mixer.setTouch(press("a"), 0);
  link.poll(4, [press("b")]);
  link.mixer.releaseAll(link.now);
  assert.deepEqual([link.last("keys").held, link.last().buttons], [[], 0]);
});

test("a watcher sends nothing", () => {
  const link = rig([]);
  link.key("Space", true);
  link.poll(100, [press("a")]);
  assert.deepEqual([link.sent, link.mixer.uses("Space")], [[], false]);
});

test("rumble finds its own pad, newest only", () => {
  const link = rig();
  link.poll(4, [atRest, press("a")]);
  const { session } = link.last();
  const slots = [65535, 0, 65535, 0].map((sequence) => link.mixer.slotToRumble({ session, sequence }));
  assert.deepEqual(slots, [1, 1, undefined, undefined]);
  assert.equal(link.mixer.slotToRumble({ session: 0, sequence: 1 }), undefined);
});
