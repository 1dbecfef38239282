// passpad and the baseline take turns at streaming the same footage, and a browser's pixels are scored against it.
import { join } from "node:path";
import { withScope } from "../../rig/scope.mjs";
import { atLeast, atMost, detail, figure } from "../figures.mjs";
import { ffmpeg, footage, SIZE } from "../footage.mjs";
import { codecFlags } from "../options.mjs";
import { watchPicture } from "../picture/watch.mjs";
import { alternate } from "../rounds.mjs";
import { startBaseline, startPasspad, startReelTestbed } from "../testbed.mjs";

export { readChoices } from "../picture/choices.mjs";
export const title = "Quality in the browser, beside the baseline at the same bitrate";
export const defaults = { runs: 1, seconds: 8 };

const FOOTAGE_SECONDS = 4;

/** Returns a file of the clip's raw frames at this size. */
async function unpack(scope, { name, file }, size) {
  if (file && size.join("x") === SIZE) return file;
  const raw = join(scope.folder(), "footage");
  const format = ["-f", "rawvideo", "-pix_fmt", "bgr0"];
  await ffmpeg(
    file ? [...format, "-video_size", SIZE, "-i", file] : ["-i", await footage(name, FOOTAGE_SECONDS)],
    ["-vf", `scale=${size.join(":")}:flags=area+full_chroma_inp+full_chroma_int`],
    ["-fps_mode", "passthrough", ...format, raw],
  );
  return raw;
}

async function measureRow(scope, clip, { size, kbps, codecs, gain }, { runs, seconds }) {
  const file = await unpack(scope, clip, size);
  const trial = (startStreamer) => async (inner) => {
    const testbed = await startReelTestbed(inner, file, size);
    const { url } = await startStreamer(inner, testbed, { kbps, more: codecFlags(codecs) });
    return watchPicture(inner, url, { file, size, seconds });
  };
  const { results, middle } = await alternate(runs, { passpad: trial(startPasspad), baseline: trial(startBaseline) });
  const beside = (name, key, target) => ({
    ...figure(name, middle("passpad", key), target),
    rivals: { baseline: middle("baseline", key) },
  });
  const lead = (key) => middle("passpad", key) - middle("baseline", key);
  const sent = [...new Set(results.passpad.flatMap((result) => result.codecs))].join(" and ");
  const group = `${clip.name}, ${size[1]}p at ${kbps / 1000} Mbit/s, sent as ${sent}`;
  const figures = [
    beside("PSNR (dB)", "psnr"),
    figure("gain (dB)", lead("psnr"), atLeast(gain)),
    beside("SSIM", "ssim"),
    beside("least height", "least_height"),
    detail(figure("gain in SSIM", lead("ssim"), atLeast(0))),
    // A frame that is too poor to show its number drops out of the means.
    detail(beside("share of sampled frames that were scored", "scored", atLeast(1))),
    detail(beside("frames decoded a second", "decoded_fps", atLeast(55))),
    detail(beside("bitrate (kbit/s)", "kbps", atMost(Math.round(1.05 * kbps)))),
  ].map((each) => ({ ...each, group }));
  return { figures, results };
}

export async function measure({ clips, rows, ...settings }) {
  const all = { figures: [], results: {} };
  for (const clip of clips) {
    for (const row of rows) {
      console.error(`\n${clip.name}, ${row.name}`);
      const { figures, results } = await withScope((scope) => measureRow(scope, clip, row, settings));
      all.figures.push(...figures);
      all.results[`${clip.name}, ${row.name}`] = results;
    }
  }
  return all;
}
