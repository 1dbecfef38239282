import { withScope } from "../rig/scope.mjs";
import { median } from "./figures.mjs";

/**
 * Runs the trials in turn, `runs` times over, so that a slow spell of the machine falls on all alike.
 * Each trial gets a fresh scope and returns an object of figures. `middle(trial, key)` is one figure's median.
 */
export async function alternate(runs, trials) {
  const results = Object.fromEntries(Object.keys(trials).map((name) => [name, []]));
  for (let run = 1; run <= runs; run++) {
    for (const [name, trial] of Object.entries(trials)) {
      console.error(`run ${run} of ${runs}: ${name}`);
      results[name].push(await withScope(trial));
    }
  }
  return { results, middle: (name, key) => median(results[name].map((result) => result[key])) };
}
