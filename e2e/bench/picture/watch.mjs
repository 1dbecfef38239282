// Scores what any streaming page shows of reel.c. Frames are drawn at the footage's size, as a guest's screen would
// show them, so the codec, the resolution and the colour matrix all count.
import assert from "node:assert/strict";
import { open } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { eventually } from "../../rig/wait.mjs";
import { BROWSERS } from "../browsers.mjs";
import { sum } from "../figures.mjs";
import { compare, frameNumber } from "./score.mjs";

const WARM_UP_MS = 5000;
/** A prime, so that the samples keep step neither with keyframes nor with the footage's loop. */
const SAMPLE_EVERY = 13;

/** Runs in the page. It keeps the samples in `window.shots`, and then hangs up, so that scoring has the CPU. */
async function sample({ size, seconds, every }) {
  const [peer, video] = [glass.peers.at(-1), document.querySelector("video")];
  async function totals() {
    const report = await peer.getStats();
    const inbound = [...report.values()].find(({ type, framesDecoded }) => type === "inbound-rtp" && framesDecoded);
    return { ...inbound, codec: report.get(inbound.codecId) };
  }
  const canvas = new OffscreenCanvas(...size).getContext("2d", { willReadFrequently: true });
  const [before, until, heights] = [await totals(), performance.now() + 1000 * seconds, []];
  window.shots = [];
  for (let frame = 0; performance.now() < until; frame++) {
    await new Promise((next) => {
      video.requestVideoFrameCallback(next);
      setTimeout(next, 500);
    });
    if (frame % every > 0) continue;
    canvas.drawImage(video, 0, 0, ...size);
    shots.push(canvas.getImageData(0, 0, ...size).data);
    heights.push(video.videoHeight);
  }
  const after = await totals();
  // The page would reconnect.
  window.RTCPeerConnection = undefined;
  peer.close();
  return { before, after, heights };
}

/** Runs in the page. */
function shotAsURL(index) {
  const reader = new FileReader();
  reader.readAsDataURL(new Blob([shots[index]]));
  return new Promise((done) => reader.addEventListener("load", () => done(reader.result)));
}

async function scoreShots(scope, page, count, file, size) {
  const footage = await open(file);
  scope.defer(() => footage.close());
  const [source, scores] = [Buffer.alloc(4 * size[0] * size[1]), []];
  for (let index = 0; index < count; index++) {
    const shown = Buffer.from((await page.evaluate(shotAsURL, index)).split(",")[1], "base64");
    const number = frameNumber(shown, size);
    if (number === undefined) continue;
    const { bytesRead } = await footage.read(source, 0, source.length, number * source.length);
    if (bytesRead === source.length) scores.push(compare(shown, source, size));
  }
  const mean = (key) => sum(scores.map((score) => score[key])) / scores.length;
  return { psnr: mean("psnr"), ssim: mean("ssim"), scored: scores.length / count };
}

/** `file` is the footage that reel.c is playing on a screen of this `size`. */
export async function watchPicture(scope, url, { file, size, seconds }) {
  const page = await BROWSERS.chromium(scope, "", []);
  await page.goto(url);
  await eventually(async () => assert.ok(await page.evaluate(() => glass.frames.length), `no picture from ${url}`));
  await sleep(WARM_UP_MS);
  const { before, after, heights } = await page.evaluate(sample, { size, seconds, every: SAMPLE_EVERY });
  const rate = (key) => (1000 * ((after[key] ?? 0) - (before[key] ?? 0))) / (after.timestamp - before.timestamp);
  return {
    ...(await scoreShots(scope, page, heights.length, file, size)),
    codecs: [...new Set([before, after].map(({ codec }) => codec.mimeType.replace("video/", "")))],
    kbps: (rate("bytesReceived") - rate("retransmittedBytesReceived") - rate("fecBytesReceived")) / 125,
    decoded_fps: rate("framesDecoded"),
    least_height: Math.min(...heights),
  };
}
