import assert from "node:assert/strict";
import { test } from "node:test";
import { contactsOf } from "../src/console/contacts";
import { durationText, parseDuration } from "../src/console/duration";
import { History } from "../src/console/history";
import { matching } from "../src/console/search";
import { warningsOf } from "../src/console/warnings";

test("lengths of time are read as people type them, but never without a unit", () => {
  const read = { "5m": 300, " 2 Minutes": 120, "1 min 30 s": 90, "1:30": 90, "1,5h": 5400, Off: 0, 0: 0 };
  for (const [text, seconds] of Object.entries(read)) assert.equal(parseDuration(text), seconds, text);
  for (const text of ["5", "-5m", "soon", "5m3", "5ms"]) assert.equal(parseDuration(text), undefined, text);
  for (const seconds of [0, 1.5, 90, 300]) assert.equal(parseDuration(durationText(seconds)), seconds);
});

test("history keeps a minute, and passes over a reconnection", () => {
  const history = new History();
  const record = (second, bytes) => history.record([{ id: "a", stream: { bytes, round_trip_ms: 20 } }], second * 1000);
  for (let second = 0; second <= 100; second++) record(second, (second % 70) * 125_000);
  assert.equal(history.of("a").length, 60);
  assert.deepEqual(new Set(history.of("a").map(({ bitrate }) => bitrate)), new Set([1e6]));
  history.record([], 101_000);
  assert.deepEqual(history.of("a"), []);
});

test("warnings name what is the limit", () => {
  const ids = (limits, more) =>
    warningsOf({
      ...{ focused: true, rules: {}, source: { id: "game" }, warnings: [], ...more },
      guests: limits.map((limit) => ({ rights: [], stream: { limit, height: 360 } })),
    }).map(({ id }) => id);
  assert.deepEqual(ids(["none", "network", "device"]), []);
  assert.deepEqual(ids(["host", "uplink"]), ["cpu", "uplink"]);
  assert.deepEqual(ids(["network", "network"]), ["network"]);
  assert.deepEqual(ids([], { focused: false }), ["focus"]);
  assert.deepEqual(ids([], { warnings: ["Install the driver."] }), ["Install the driver."]);
});

test("a search forgives case and accents, and knows outside IDs", () => {
  const people = [
    { id: "1", name: "Zoë" },
    { id: "2", name: "Al", outside_id: "chat:7" },
  ];
  assert.deepEqual([matching(people, " ZOE"), matching(people, "chat:7")], [[people[0]], [people[1]]]);
});

test("a certificate authority is contacted only without a certificate", () => {
  assert.match(contactsOf({ domain: "a.example" })[0], /Let's Encrypt/);
  assert.deepEqual(contactsOf({ domain: "a.example", tls_cert: "a.pem", turn: [] }), []);
});
