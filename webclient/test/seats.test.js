import assert from "node:assert/strict";
import { test } from "node:test";
import { capIn, codeIn, isPadOnly, linkWithTicket, plainCode, ticketIn, withPadOnly } from "../src/common/link";
import { OwnName } from "../src/player/own-name";
import { badgeFor, nameHint, newsOf, passHint, turnFor } from "../src/player/wording";
import { InputMerger } from "../src/sdk/input/merger";
import { atRest } from "../src/sdk/input/pad";
import { readStatus } from "../src/sdk/read-status";

const statusOf = (fields) => readStatus({ stream: "direct", rights: ["pad"], ...fields }, "me");

test("every way of typing one code names one room", () => {
  for (const typed of ["k7mOq 9xwlt", "K7M0Q–9XWIT.", "Ｋ７Ｍ０Ｑ９ＸＷ１Ｔ"])
    assert.equal(plainCode(typed), "K7M0Q9XW1T");
});

test("a one-time link carries the data saver's cap and pad only", () => {
  const ticket = `abcdefghij.${"A".repeat(26)}`;
  const page = withPadOnly("http://host/r/#CODE", true);
  assert.deepEqual([page, withPadOnly(page, false)], ["http://host/r/?pad#CODE", "http://host/r/#CODE"]);
  for (const cap of [0, 500_000]) {
    const link = linkWithTicket(page, ticket, cap);
    assert.deepEqual([codeIn(link), ticketIn(link), capIn(link), isPadOnly(link)], ["CODE", ticket, cap, true]);
  }
});

test("a tab keeps its name when another tab changes the browser's", () => {
  const items = new Map();
  const tab = () => ({ getItem: (key) => items.get(key), setItem: (key, value) => items.set(key, value) });
  assert.equal(new OwnName("", tab).value, "");
  assert.equal(new OwnName("Ben", tab).value, "");
  new OwnName("Ben", tab).value = "Ann";
  assert.equal(new OwnName("Ben", tab).value, "Ann");
});

test("a guest is told the name that the stream shows, and each other guest once", () => {
  const queued = statusOf({ name: "Zoë", public_name: "Witty Newt", queue: { place: 2 } });
  assert.match(turnFor(queued, 0).text, /number 2 in the queue, as Witty Newt/);
  assert.match(nameHint(queued), /shows you as Witty Newt/);
  const seats = ["me", "ann", "ann"].map((guest, at) => ({ seat: at + 1, guest, name: guest }));
  assert.deepEqual(statusOf({ seats, people: [{ id: "ben", name: "Ben", place: 1 }] }).people, [
    { guest: "ann", name: "ann", seat: 2 },
    { guest: "ben", name: "Ben", place: 1 },
  ]);
});

test("both ends of a pass are told, and the one who stands is offered a way back", () => {
  const mine = statusOf({ seats: [{ seat: 1, guest: "me", name: "Me" }] });
  const bens = statusOf({ seats: [{ seat: 1, guest: "ben", name: "Ben" }], standing: true });
  assert.deepEqual([newsOf(mine, bens).seat, newsOf(bens, mine).seat], ["Ben has the pad now.", "It’s your turn!"]);
  assert.deepEqual([badgeFor(bens), turnFor(bens, 0).action], ["Watching", "rejoin"]);
});

test("the pass dialog says who is not listed, even beside those who are", () => {
  for (const takers of [0, 1]) assert.match(passHint(statusOf({}), takers), /have a seat.*raise a hand/);
});

/** Polls a pad that saves data for 10 s, with three taps a second that must each leave at once. Returns when it sent. */
function playOnBudget(stickAt, rumbleGapMs) {
  let now = 0;
  const sent = [];
  const merger = new InputMerger((packet) => sent.push({ at: now, packet }) > 0);
  merger.savesData = true;
  merger.setRights(["pad"], 0);
  for (; now < 10_000; now += 4) {
    const buttons = Number(now % 332 >= 200);
    const changes = buttons !== (sent.at(-1)?.packet[7] ?? 0);
    merger.setPads([{ ...atRest, buttons, lx: 25_000 + stickAt(now) }], now);
    if (changes) assert.deepEqual([sent.at(-1).at, sent.at(-1).packet[7]], [now, buttons]);
    const session = new DataView(sent[0].packet.buffer).getUint32(2, true);
    if (now % rumbleGapMs === 0) assert.equal(merger.slotToRumble({ session, sequence: now }, now), 0);
  }
  assert.ok(sent.every(({ at }, i) => i === 0 || at - sent[i - 1].at <= 104));
  return sent.map(({ at }) => at);
}

test("on a packet budget, a stick that never rests starts at the full rate, and shares its packets with rumble", () => {
  const restless = (now) => now % 4000;
  const sent = playOnBudget(restless);
  assert.ok(sent.length > 280 && sent.length <= 290, `${sent.length} packets in 10 s`);
  assert.ok(sent.filter((at) => at < 800).length >= 48);
  const total = playOnBudget(restless, 200).length + 50;
  assert.ok(total > 280 && total <= 292, `${total} packets with rumble`);
});

test("on a packet budget, a stick that moves and rests is sent 60 times a second while it moves", () => {
  const moves = (now) => now % 1000 < 200;
  const sent = playOnBudget((now) => 200 * Math.floor(now / 1000) + Math.min(now % 1000, 200));
  assert.ok(sent.every((at, i) => !moves(at) || at + 16 >= (sent[i + 1] ?? 0) || !moves(at + 16)));
  assert.ok(sent.filter(moves).length >= 60 * 2);
});
