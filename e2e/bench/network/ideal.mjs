import { freezes, msWithin } from "./gaps.mjs";

const [FRAME_MS, REFRESH_MS] = [1000 / 59, 1000 / 60];
/** The sender starts this long before the timed span, which may open in a gap. */
const LEAD_MS = 5000;

/**
 * What a sender of frames of no size would show between two moments, across a link with these gaps.
 * A frame waits only for the end of a gap, and each refresh of the screen shows the newest that has arrived.
 */
export function idealSender(gaps, from, until) {
  const byRefresh = new Map();
  for (let drawn = from - LEAD_MS; drawn < until; drawn += FRAME_MS) {
    const arrives = gaps.find(([start, end]) => drawn >= start && drawn < end)?.[1] ?? drawn;
    const at = from + REFRESH_MS * Math.ceil((arrives - from) / REFRESH_MS);
    if (at < until) byRefresh.set(at, { at });
  }
  const frames = [...byRefresh.values()];
  return {
    frames: frames.filter(({ at }) => at >= from).length,
    frozen: msWithin(freezes({ frames, ended: until }), from, until),
  };
}
