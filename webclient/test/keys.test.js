import assert from "node:assert/strict";
import { test } from "node:test";
import { KeySession } from "../src/sdk/input/key-session";
import { press } from "../src/sdk/input/pad";
import { TextSender } from "../src/sdk/input/text-sender";
import { UnfocusedPads } from "../src/sdk/input/unfocused";
import { stopClock, tick } from "./clock";

const [keyW, capsLock] = [17, 58];

function keyboard() {
  let last;
  const session = new KeySession((packet) => {
    last = Buffer.from(packet);
    return true;
  });
  return {
    session,
    confirm: (count) => session.acceptReceipt(last.readUInt32LE(2), count),
    history(now) {
      session.report(now);
      const list = last.subarray(10 + 2 * last[9]);
      return Array.from({ length: list.length / 2 }, (_, i) => list.readUInt16LE(2 * i));
    },
  };
}

test("a key's changes are sent until the host confirms them, for up to 5 s", () => {
  const { session, confirm, history } = keyboard();
  session.setLock(capsLock, true, 0);
  session.set(keyW, true, 0);
  session.repeat(keyW, 0);
  session.repeat(30, 0);
  session.setLock(capsLock, true, 0);
  assert.deepEqual(history(0), [0xa000 | capsLock, 0x8000 | keyW, 0xc000 | keyW]);
  confirm(2);
  confirm(1);
  assert.deepEqual(history(4000), [0xc000 | keyW]);
  assert.deepEqual(history(6000), []);
});

test("only a host that gives receipts gets a long history", () => {
  const { session, confirm, history } = keyboard();
  for (let i = 0; i < 40; i++) session.set(keyW, i % 2 === 0, 0);
  assert.equal(history(0).length, 16);
  confirm(1);
  assert.equal(history(200).length, 39);
});

function sender(t, link = { up: true }) {
  stopClock(t);
  const sent = [];
  return { sent, texts: new TextSender(({ order, text }) => link.up && sent.push([order, text]) > 0) };
}

test("a text is sent once, and then only asked about", async (t) => {
  const { sent, texts } = sender(t);
  const outcomes = Promise.all([texts.type("hi"), texts.type("\n")]);
  await Promise.resolve();
  tick(1000);
  texts.receive({ order: 1 });
  for (const order of [1, 1, 2]) texts.receive({ order, done: true, count: 3 - order });
  tick(5000);
  assert.deepEqual(await outcomes, [{ rest: "" }, { rest: "" }]);
  assert.deepEqual(sent.flat(), [1, "hi", 1, undefined, 2, "\n"]);
});

test("a refusal gives back what was not typed, and no Enter follows it", async (t) => {
  const link = { up: true };
  const { sent, texts } = sender(t, link);
  async function outcomeOf(text, meanwhile = () => {}) {
    const outcomes = Promise.all([texts.type(text), texts.type("\n")]);
    await Promise.resolve();
    meanwhile();
    const [{ rest, refusal }, enter] = await outcomes;
    assert.deepEqual(enter, { rest: "\n", refusal });
    return `${rest}: ${refusal}`;
  }
  assert.equal(
    await outcomeOf("🎮ab", () => texts.receive({ order: 1, done: true, count: 2, refusal: "no" })),
    "b: no",
  );
  assert.match(await outcomeOf("é".repeat(201)), /^é{201}: it has 201 characters, and the most is 200/);
  assert.match(await outcomeOf("c", () => tick(30_000)), /^c: the host has not answered/);
  link.up = false;
  assert.match(await outcomeOf("d"), /^d: you are not connected/);
  assert.deepEqual(
    sent.flatMap(([, text]) => text ?? []),
    ["🎮ab", "c"],
  );
});

test("without the focus a pad plays on, unless the browser has frozen it", () => {
  const [frozen, live, held] = [new UnfocusedPads(0), new UnfocusedPads(0), [press("a")]];
  assert.deepEqual([frozen.filter(held, 4), frozen.filter(held, 2004)], [held, []]);
  live.filter([], 4);
  assert.deepEqual([live.filter(held, 8), live.filter(held, 60_000)], [held, held]);
});
