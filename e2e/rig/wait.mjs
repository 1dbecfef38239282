import { setTimeout as sleep } from "node:timers/promises";

/** Long enough for a loaded machine. Speed is the benchmark's business. */
export const PATIENCE_MS = 45_000;

/** Repeats `attempt` until it stops throwing, and returns its result. Out of patience, it throws the last error. */
export async function eventually(attempt, patienceMs = PATIENCE_MS) {
  const deadline = Date.now() + patienceMs;
  for (;;) {
    try {
      return await attempt();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
    await sleep(50);
  }
}
