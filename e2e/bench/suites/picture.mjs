// Both encoders get the same frames, and are scored against one conversion of them with the matrix that both use.
import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { cachePath } from "../../rig/paths.mjs";
import { run } from "../../rig/process.mjs";
import { withScope } from "../../rig/scope.mjs";
import { atLeast, atMost, figure } from "../figures.mjs";
import { FPS, ffmpeg, footage, GAMES, HEIGHT, SIZE, WIDTH } from "../footage.mjs";
import { alternate } from "../rounds.mjs";

export const title = "Picture quality beside the baseline: SSIM on recorded games, 720p60, at the same bitrate";
export const defaults = { runs: 1, seconds: 3 };

/** What the baseline is asked for. passpad is then held to what the baseline really spent. */
const RATES_KBPS = [3000, 6000];
const TOLERANCE = 0.01;
const MAX_ATTEMPTS = 6;

async function unpack(scope, game, seconds) {
  const folder = scope.folder();
  const [source, reference, stream] = ["source", "reference", "stream.h264"].map((name) => join(folder, name));
  const raw = ["-fps_mode", "passthrough", "-f", "rawvideo", "-pix_fmt"];
  await ffmpeg(
    ["-i", await footage(game, seconds)],
    [...raw, "bgr0", source],
    ["-vf", "scale=out_color_matrix=bt601:out_range=tv:flags=area+accurate_rnd", ...raw, "yuv420p", reference],
  );
  return { folder, source, reference, stream, seconds };
}

const spentKbps = ({ stream, seconds }) => statSync(stream).size / 125 / seconds;

async function encodeAsBaseline(clip, kbps) {
  const encoder = await run(cachePath("baseline"), ["-kbps", String(kbps), "-print-encoder"]);
  const between = `! rawvideoparse format=bgrx width=${WIDTH} height=${HEIGHT} framerate=${FPS}/1
    ! videoconvert ! video/x-raw,format=I420,colorimetry=bt601,chroma-site=jpeg
    ! ${encoder},stream-format=byte-stream !`;
  const from = ["filesrc", `location=${clip.source}`, `blocksize=${4 * WIDTH * HEIGHT}`];
  await run("gst-launch-1.0", ["-q", ...from, ...between.split(/\s+/), "filesink", `location=${clip.stream}`]);
}

/** Looks for the setting at which passpad spends just under `kbps`. Returns the places where it left a frame out. */
async function encodeAsPasspad(clip, kbps) {
  let asked = kbps;
  for (let attempt = 1; ; attempt++) {
    const flags = { width: WIDTH, height: HEIGHT, fps: FPS, bitrate: Math.round(1000 * asked) };
    const args = Object.entries({ ...flags, in: clip.source, out: clip.stream });
    const gaps = await run(
      cachePath("encoder"),
      args.map(([name, value]) => `-${name}=${value}`),
    );
    const share = spentKbps(clip) / kbps;
    if ((share <= 1 && share >= 1 - TOLERANCE) || attempt === MAX_ATTEMPTS) return gaps.match(/\d+/g) ?? [];
    asked *= (1 - TOLERANCE / 2) / share;
  }
}

/** A frame that was left out is scored as the one before it, which is what a guest would see. */
async function score(clip, gaps = []) {
  const number = ["N", ...gaps.map((gap) => `gte(N,${gap})`)].join("+");
  const log = join(clip.folder, "ssim");
  await ffmpeg(
    ["-i", clip.stream],
    ["-f", "rawvideo", "-pix_fmt", "yuv420p", "-video_size", SIZE, "-i", clip.reference],
    // Frames are paired by number, since a bare stream has no timestamps.
    ["-lavfi", `[0]settb=1,setpts='${number}'[a];[1]settb=1,setpts=N[b];[b][a]ssim=stats_file=${log}`],
    ["-f", "null", "-"],
  );
  const frames = [...readFileSync(log, "utf8").matchAll(/Y:(\S+).*All:(\S+)/g)];
  if (frames.length !== clip.seconds * FPS)
    throw new Error(`${frames.length} frames of ${clip.seconds * FPS} came out`);
  const mean = (column) => frames.reduce((sum, frame) => sum + Number(frame[column]), 0) / frames.length;
  return { luma: mean(1), ssim: mean(2), kbps: spentKbps(clip), left_out: gaps.length };
}

async function compare(clip, kbps) {
  await encodeAsBaseline(clip, kbps);
  const theirs = await score(clip);
  const ours = await score(clip, await encodeAsPasspad(clip, theirs.kbps));
  return { ...ours, baseline_luma: theirs.luma, baseline_ssim: theirs.ssim, baseline_kbps: theirs.kbps };
}

async function measureGame(scope, game, { runs, seconds }) {
  const clip = await unpack(scope, game, seconds);
  const trials = RATES_KBPS.map((kbps) => [`${game} at ${kbps / 1000} Mbit/s`, () => compare(clip, kbps)]);
  const { results, middle } = await alternate(runs, Object.fromEntries(trials));
  const figures = trials.flatMap(([trial]) => {
    const [ours, theirs] = [(key) => middle(trial, key), (key) => middle(trial, `baseline_${key}`)];
    const row = (name, key, target) => ({
      ...figure(`${trial}: ${name}`, ours(key), target),
      rivals: { baseline: theirs(key) },
    });
    return [
      row("really spent (kbit/s)", "kbps", atMost(Math.ceil(theirs("kbps")))),
      row("SSIM", "ssim"),
      figure(`${trial}: frames left out`, ours("left_out")),
      figure(`${trial}: SSIM less the baseline's (thousandths)`, 1000 * (ours("ssim") - theirs("ssim")), atLeast(0)),
    ];
  });
  return { figures, results };
}

export async function measure(settings) {
  const all = { figures: [], results: {} };
  for (const game of Object.keys(GAMES)) {
    const { figures, results } = await withScope((scope) => measureGame(scope, game, settings));
    all.figures.push(...figures);
    Object.assign(all.results, results);
  }
  return all;
}
