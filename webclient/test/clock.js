// A simulated clock. Node 18's own cannot stand in for Date.
import { install } from "@sinonjs/fake-timers";

let clock;

function restore() {
  clock?.uninstall();
  clock = undefined;
}

/** Stops the timers and Date at 0, until the test ends. Only `tick` moves them. */
export function stopClock(t) {
  restore();
  clock = install({ toFake: ["setTimeout", "clearTimeout", "setInterval", "clearInterval", "Date"] });
  t.after(restore);
}

export const tick = (ms) => clock.tick(ms);
