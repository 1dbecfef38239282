import { setTimeout as sleep } from "node:timers/promises";
import { startChromium } from "../../rig/chromium.mjs";
import { startRelay } from "../../rig/relay.mjs";
import { startScreen } from "../../rig/screen.mjs";
import { timeStreamer } from "../delay.mjs";
import { atLeast, atMost, detail, figure, quantile } from "../figures.mjs";
import { alternate } from "../rounds.mjs";
import { glass, startPasspad, startTestbed } from "../testbed.mjs";

export const title = "Capture: fast games, resolution changes, still screens and sound";
export const defaults = { runs: 3, seconds: 5 };

const FRAME_MS = 1000 / 60;
const GAME_RATES = [75, 144, 165];
const AUDIO_CASES = {
  "sound off": { hasAudio: false, jitterMs: 0 },
  "80 ms of sound jitter": { hasAudio: true, jitterMs: 80 },
};

// Frames are counted on the wire, since a browser's own 60 Hz would blur their spread.
async function fastGame(scope, seconds, hertz) {
  const { url } = await startPasspad(scope, await startTestbed(scope, hertz));
  const relay = await startRelay(scope, url);
  const seen = await glass(url, seconds, "--script", relay.script);
  const times = relay.captureTimes(seen.period);
  const gaps = times.slice(1).map((time, i) => time - times[i]);
  const sent_fps = (1000 * times.length) / (seen.period[1] - seen.period[0]);
  return { ...seen, sent_fps, gap_p5: quantile(gaps, 0.05), gap_p95: quantile(gaps, 0.95) };
}

// Both cases pass through the relay, so that its own delay cancels out.
async function besideAudio(scope, seconds, { hasAudio, jitterMs }) {
  const { screen, audio } = await startTestbed(scope);
  const { url } = await startPasspad(scope, { screen, audio: hasAudio ? audio : undefined });
  const relay = await startRelay(scope, url, jitterMs);
  const seen = await glass(url, seconds, "--script", relay.script);
  if (hasAudio && relay.sent.audio === 0) throw new Error("no sound passed through the relay");
  return seen;
}

function noteShapes() {
  const video = document.querySelector("video");
  video.requestVideoFrameCallback(function note(_, { width, height }) {
    if (window.shape?.width !== width || window.shape.height !== height)
      window.shape = { width, height, since: Date.now() };
    video.requestVideoFrameCallback(note);
  });
}

async function resolutionChanges(scope) {
  const screen = await startScreen(scope, 1920, 1080);
  const host = await startPasspad(scope, { screen });
  const browser = await startChromium(scope);
  const pages = [await browser.join(host.links.player), await browser.join(host.links.viewer)];
  for (const page of pages) await page.evaluate(noteShapes);

  const waits = [];
  for (let round = 0; round < 10; round++) {
    for (const [width, height] of [
      [1280, 720],
      [1024, 768],
      [1920, 1080],
    ]) {
      const asked = Date.now();
      await screen.resize(width, height);
      for (const page of pages) {
        await page.waitForFunction(([w, h]) => window.shape?.width === w && window.shape.height === h, [width, height]);
        waits.push((await page.evaluate(() => window.shape.since)) - asked);
      }
    }
  }
  return { typical_ms: quantile(waits, 0.5), slowest_ms: Math.max(...waits) };
}

// The first guest starts the capture; the second finds an encoder that has long had nothing new to send.
async function stillScreen(scope, seconds) {
  const testbed = await startTestbed(scope);
  const host = await startPasspad(scope, testbed);
  testbed.probe.signal("SIGSTOP");
  const firstFrame = async (link) => (await glass(link, 0, "--warmup", "0")).first_frame_ms;

  await sleep(seconds * 1000);
  const alone_ms = await firstFrame(host.links.player);
  await (await startChromium(scope)).join(host.links.player);
  await sleep(seconds * 1000);
  return { alone_ms, later_ms: await firstFrame(host.links.viewer) };
}

export async function measure({ runs, seconds }) {
  const { results, middle } = await alternate(runs, {
    ...Object.fromEntries(GAME_RATES.map((hertz) => [`${hertz} Hz`, (scope) => fastGame(scope, seconds, hertz)])),
    ...Object.fromEntries(
      Object.entries(AUDIO_CASES).map(([name, how]) => [name, (scope) => besideAudio(scope, seconds, how)]),
    ),
    "120 fps": (scope) => timeStreamer(scope, startPasspad, { seconds, hertz: 119, size: [854, 480], fps: 120 }),
    "resolution changes": resolutionChanges,
    "still screen": (scope) => stillScreen(scope, seconds),
  });

  const [silent, jittery] = Object.keys(AUDIO_CASES).map((name) => middle(name, "glass_p50"));
  const tenths = (ms) => Math.round(ms * 10) / 10;
  const figures = [
    ...GAME_RATES.flatMap((hertz) => {
      const game = `${hertz} Hz`;
      // A frame is taken when the game draws, so a gap can run over by one of the game's own.
      const longestFairGap = tenths(FRAME_MS + 1000 / hertz);
      return [
        figure(`${game} game: frames sent a second`, middle(game, "sent_fps"), atLeast(58)),
        figure(`${game} game: gap between frames, p95 (ms)`, middle(game, "gap_p95"), atMost(longestFairGap)),
        detail(figure(`${game} game: gap between frames, p5 (ms)`, middle(game, "gap_p5"))),
        detail(figure(`${game} game: frames shown a second`, middle(game, "fps"))),
      ];
    }),
    figure("119 Hz game at 480p, with `--fps 120`: frames decoded a second", middle("120 fps", "decoded_fps")),
    figure("Time to follow a change of resolution, p50 (ms)", middle("resolution changes", "typical_ms")),
    ...[
      figure("The slowest of 30 changes, on two pages (ms)", middle("resolution changes", "slowest_ms"), atMost(1000)),
      figure("Video delay that 80 ms of sound jitter adds (ms)", jittery - silent, atMost(tenths(FRAME_MS))),
      figure("Still screen: first picture, first guest (ms)", middle("still screen", "alone_ms"), atMost(1000)),
      figure("Still screen: first picture, later guest (ms)", middle("still screen", "later_ms"), atMost(1000)),
    ].map(detail),
  ];
  return { figures, results };
}
