import type { Effect } from "./motor";

/** One cycle of a motor that is only ever on or off. With no gap it runs steadily. */
export interface Pulse {
  readonly onMs: number;
  readonly gapMs: number;
}

// Long pulses thud like the heavy motor, and short ones buzz like the light one.
const heavyBaseMs = 40;
const lightBaseMs = 16;
// The light motor at full is felt as this share of the heavy one.
const lightShare = 0.6;
// Timers cannot keep a shorter gap, and after a longer one the pulses are no longer felt as one rumble.
const shortestGapMs = 5;
const longestGapMs = 300;

/** The cycle whose share of time on is the effect's level. The motors' levels must not both be zero. */
export function pulseFor({ strong, weak }: Effect): Pulse {
  const light = weak * lightShare;
  const level = Math.min(1, strong + light);
  const baseMs = (strong * heavyBaseMs + light * lightBaseMs) / (strong + light);
  const onMs = Math.round(baseMs * (0.5 + level));
  const gapMs = Math.min(longestGapMs, Math.round((onMs * (1 - level)) / level));
  return { onMs, gapMs: gapMs < shortestGapMs ? 0 : gapMs };
}
