import { compareStreamers } from "../delay.mjs";
import { atLeast, atMost, detail, figure } from "../figures.mjs";

export const title = "1080p60 at 10 Mbit/s, with sound and `--preset ultrafast`";
export const defaults = { runs: 5, seconds: 8 };

export async function measure(settings) {
  const large = { ...settings, size: [1920, 1080], kbps: 10_000, more: ["--preset", "ultrafast"] };
  const { results, ours, theirs, compared, steps } = await compareStreamers(large);
  const enoughFrames = {
    text: "≥ 52, or 1.4 × baseline",
    isMet: (fps) => fps >= Math.min(52, 1.4 * theirs("fps").baseline),
  };
  const figures = [
    compared("Glass to glass p50 (ms)", "glass_p50", atMost(0.4)),
    compared("Glass to glass p95 (ms)", "glass_p95", atMost(0.45)),
    { ...figure("Frames shown a second", ours("fps"), enoughFrames), rivals: theirs("fps") },
    detail(compared("Bitrate (kbit/s)", "kbps")),
    compared("Host CPU a frame (ms)", "cpu_ms_a_frame", atMost(0.55)),
    figure("Host's peak memory (MB)", ours("memory_mb"), atMost(150)),
    detail(figure("Least height", ours("least_height"), atLeast(1080))),
    ...steps,
  ];
  return { figures, results };
}
