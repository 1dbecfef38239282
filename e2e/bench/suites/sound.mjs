import { setTimeout as sleep } from "node:timers/promises";
import { startAudio } from "../../rig/audio.mjs";
import { timeBeeps } from "../../rig/beeps.mjs";
import { inboundStats, startChromium } from "../../rig/chromium.mjs";
import { atMost, besideBaseline, detail, figure, quantile } from "../figures.mjs";
import { alternate } from "../rounds.mjs";
import { startBaseline, startPasspad, startTestbed } from "../testbed.mjs";

export const title = "Sound's delay from the fifth second on, with 720p60 video";
export const defaults = { runs: 5, seconds: 8 };

const WARMUP_MS = 4000;

async function trial(scope, seconds, startStreamer) {
  const testbed = await startTestbed(scope);
  const speakers = await startAudio(scope);
  const { url } = await startStreamer(scope, testbed);
  const page = await (await startChromium(scope, { speakers })).open(url);
  await page.waitForFunction(() => document.querySelector("video").readyState >= HTMLMediaElement.HAVE_CURRENT_DATA);
  await sleep(WARMUP_MS);

  const before = await inboundStats(page, "audio");
  const { delays, lost } = await timeBeeps({ audio: testbed.audio, speakers }, seconds);
  const after = await inboundStats(page, "audio");
  if (delays.length === 0) throw new Error(`no beep came from ${url}`);
  const grew = (key) => after[key] - before[key];
  const buffered = (key) => (1000 * grew(key)) / grew("jitterBufferEmittedCount");
  return {
    delays,
    lost,
    p50: quantile(delays, 0.5),
    p95: quantile(delays, 0.95),
    buffer_ms: buffered("jitterBufferDelay"),
    buffer_target_ms: buffered("jitterBufferTargetDelay"),
    concealed: (100 * grew("concealedSamples")) / grew("totalSamplesReceived"),
  };
}

export async function measure({ runs, seconds }) {
  const { results, middle } = await alternate(runs, {
    passpad: (scope) => trial(scope, seconds, startPasspad),
    baseline: (scope) => trial(scope, seconds, startBaseline),
  });
  const rivals = (key) => ({ baseline: middle("baseline", key) });
  const row = (name, key) => ({ ...figure(name, middle("passpad", key)), rivals: rivals(key) });
  const figures = [
    besideBaseline("Delay p50 (ms)", middle("passpad", "p50"), rivals("p50"), atMost(0.55)),
    row("Of that, in the browser's jitter buffer (ms)", "buffer_ms"),
    detail(row("Delay p95 (ms)", "p95")),
    detail(row("Sound that the browser had to make up (%)", "concealed")),
    detail(row("Beeps lost", "lost")),
  ];
  return { figures, results };
}
