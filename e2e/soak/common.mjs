// What the soak's parts share: a screen small enough that four pages leave two cores room, and proofs that a guest is playing.
import assert from "node:assert/strict";
import { setPad } from "../rig/pad.mjs";
import { eventually } from "../rig/wait.mjs";

export const SIZE = [480, 270];
/** Just under the host's rate, so that the probe's phase sweeps. */
export const PROBE_HERTZ = 29;
export const SETTINGS = { fps: 30, max_bitrate: 1_500_000 };
export const FLAGS = ["--fps", String(SETTINGS.fps), "--max-bitrate", String(SETTINGS.max_bitrate)];
export const SMALL_VIEW = { viewport: { width: 320, height: 180 } };

export const note = (text) => console.error(`soak: ${new Date().toLocaleTimeString("en-GB")} ${text}`);

let moves = 0;

/** Moves a guest's triggers to where nobody's have lately been, and waits for a seat's pad to follow. */
export async function padArrives(host, page) {
  const [lt, rt] = [1 + (moves % 255), 1 + (Math.floor(moves++ / 255) % 255)];
  const wanted = { event: "pad", lt, rt };
  const before = host.events(wanted).length;
  await setPad(page, { lt: lt / 255, rt: rt / 255 });
  await eventually(() => assert.ok(host.events(wanted).length > before, "the guest's pad reaches no seat"));
}

/** Waits for a page that runs `watchBarcode` to show a frame that the probe drew after this call. */
export function frameArrives(page) {
  const since = Date.now();
  return eventually(async () => {
    const latest = await page.evaluate(() => window.glass.frames.at(-1));
    assert.ok(latest && latest.at - latest.lag >= since, "the guest sees no new frame");
  });
}

export async function secondsTaken(action) {
  const began = performance.now();
  await action();
  return (performance.now() - began) / 1000;
}
