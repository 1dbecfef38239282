/** Keeps the screen on until `signal` aborts, where the browser allows it. */
export function keepAwake(signal: AbortSignal): void {
  let lock: WakeLockSentinel | undefined;
  let asking = false;
  const release = () => lock?.release().catch(() => {});
  const ask = async () => {
    if (asking || document.hidden || lock?.released === false) return;
    asking = true;
    // Plain HTTP has no wake lock, and power saving refuses one.
    lock = await navigator.wakeLock?.request("screen").catch(() => undefined);
    asking = false;
    if (signal.aborted) release();
  };
  // Hiding the page drops the lock, and Safari may grant one only after a tap.
  document.addEventListener("visibilitychange", ask, { signal });
  window.addEventListener("pointerup", ask, { signal });
  signal.addEventListener("abort", release);
  ask();
}
