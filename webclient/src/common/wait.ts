export function sleep(ms: number): Promise<void> {
  return new Promise((wake) => setTimeout(wake, ms));
}

/** Repeats a task while the page can be seen. Its signal aborts when the page is hidden. A failure is tried again. */
export async function whileVisible(gapMs: number, task: (hidden: AbortSignal) => Promise<void>): Promise<never> {
  const retryMs = 1000;
  for (;;) {
    while (document.hidden)
      await new Promise((wake) => document.addEventListener("visibilitychange", wake, { once: true }));
    const round = new AbortController();
    document.addEventListener("visibilitychange", () => round.abort(), { signal: round.signal });
    const restMs = await task(round.signal).then(
      () => gapMs,
      () => retryMs,
    );
    round.abort();
    await sleep(restMs);
  }
}
