// The rig's allowance for stalls must not hide a fault.
import assert from "node:assert/strict";
import { test } from "node:test";
import { beginsWith } from "./rig/input-log.mjs";

test("a log may differ from what is wanted only as its stalls explain", () => {
  const never = Number.POSITIVE_INFINITY;
  for (const [log, wanted, leastStalls] of [
    ["down w,press 1 5 6,up w", "down w,press 1", 0],
    ["down w,up w,down w,down e", "down w,down e", 1],
    ["down w,up w,down w,up w,down w,up w,down e", "down w,up w,down e", 2],
    ["press 3,release 3,down e", "press 3,down e,release 3", 1],
    ["press 1 5 6", "press 1 5 60", never],
    ["down w,down w,down e", "down w,down e", never],
    ["down w,down e", "down w,up w,down e", never],
    ["down q,up q,down e", "down e", never],
    ["press 1,release 1,press 1,release 1,down e", "press 1,release 1,down e", never],
  ]) {
    const steps = wanted.split(",").map((line) => [line]);
    for (const stalls of [0, 1, 2]) assert.equal(beginsWith(log.split(","), steps, stalls), stalls >= leastStalls, log);
  }
});
