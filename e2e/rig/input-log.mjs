// Checks what a program on the host logs of a guest's keys and buttons: "down w", "up w", "press 1 X Y", "release 1 X Y".
//
// A busy machine may stall the page or the host for 700 ms. The host then releases all that is held. Afterwards it presses
// keys again, but not buttons. These checks allow for that, but only once for each stall that the page has counted.
import assert from "node:assert/strict";
import { stallCount } from "./chromium.mjs";
import { eventually } from "./wait.mjs";

const isRelease = (line) => /^(up|release) /.test(line);
const controlOf = (line) => line.split(" ")[1];
const without = (list, item) => list.filter((_, at) => at !== list.indexOf(item));

/**
 * Whether `lines` begin with the wanted ones. Those of one step may come in any order, and need not give a position.
 * `lapsed` has the controls that a stall has released, and `excused` has an entry for each such release so far.
 */
export function beginsWith(lines, steps, stalls, lapsed = [], excused = []) {
  const [step, ...later] = steps;
  if (!step) return true;
  if (step.length === 0) return beginsWith(lines, later, stalls, lapsed, excused);
  const [line = "", ...rest] = lines;
  for (const wanted of step) {
    const next = [without(step, wanted), ...later];
    if (`${line} `.startsWith(`${wanted} `) && beginsWith(rest, next, stalls, lapsed, excused)) return true;
    const cameEarly = isRelease(wanted) && lapsed.includes(controlOf(wanted));
    if (cameEarly && beginsWith(lines, next, stalls, without(lapsed, controlOf(wanted)), excused)) return true;
  }
  const control = controlOf(line);
  if (isRelease(line) && excused.filter((each) => each === control).length < stalls) {
    return beginsWith(rest, steps, stalls, [...lapsed, control], [...excused, control]);
  }
  const isAgain = line.startsWith("down ") && lapsed.includes(control);
  return isAgain && beginsWith(rest, steps, stalls, without(lapsed, control), excused);
}

/** Follows the `lines()` of a program that is played from `page`. Each expectation goes on from the last. */
export function inputLog(lines, page) {
  let [from, steps] = [0, []];
  const goesOn = (more) => {
    steps.push(...more);
    return eventually(async () => {
      const [stalls, seen] = [await stallCount(page), lines().slice(from)];
      assert.ok(beginsWith(seen, steps, stalls), `with ${stalls} stalls, wanted ${steps}\nbut the log has ${seen}`);
    });
  };
  return {
    expect: (...wanted) => goesOn(wanted.map((line) => [line])),
    expectInAnyOrder: (...wanted) => goesOn([wanted]),

    /** Forgets the log so far, so that an outage which the test makes cannot excuse a press that follows it. */
    startOver() {
      [from, steps] = [lines().length, []];
    },
  };
}

/** Checks a list of presses alone. Each stall may add one of those that were `held`. */
export async function assertPresses(page, seen, wanted, held = wanted) {
  const kept = [];
  for (const line of seen) if (line === wanted[kept.length] || !held.includes(line)) kept.push(line);
  assert.deepEqual(kept, wanted);
  await eventually(async () => assert.ok(seen.length - kept.length <= (await stallCount(page)), `too many: ${seen}`));
}
