import type { Rumble } from "./packets";

const longestEffectMs = 5000;

/** Plays on a pad's motors, or with no pad on the phone's. Each effect ends by itself, so a lost stop does no harm. */
export function playRumble(pad: Gamepad | undefined, { strong, weak, ms }: Rumble): void {
  const duration = strong || weak ? Math.min(ms, longestEffectMs) : 0;
  if (!pad) {
    navigator.vibrate?.(duration);
    return;
  }
  const effect = { duration, strongMagnitude: strong / 0xffff, weakMagnitude: weak / 0xffff };
  // A hidden page is refused, which is as it should be.
  pad.vibrationActuator?.playEffect("dual-rumble", effect).catch(() => {});
}
