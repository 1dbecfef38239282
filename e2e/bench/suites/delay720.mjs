import { writeFileSync } from "node:fs";
import { outPath } from "../../rig/paths.mjs";
import { compareStreamers } from "../delay.mjs";
import { plotDelay } from "../delay-plot.mjs";
import { atLeast, atMost, detail, figure, under } from "../figures.mjs";
import { STEPS } from "../steps.mjs";

export const title = "720p60 at 6 Mbit/s, with sound";
export const defaults = { runs: 5, seconds: 8 };

/** With less of the cores idle than this, they count as full, and the target for cores with room moves to 540p. */
const ROOM = 0.2;
const [WITH_ROOM, ON_FULL_CORES] = [atMost(0.25), atMost(0.4)];

export async function measure(settings) {
  const { results, ours, theirs, compared, steps } = await compareStreamers({ ...settings, size: [1280, 720] });
  const stages = Object.fromEntries(Object.keys(STEPS).map((step) => [step, ours(step)]));
  writeFileSync(outPath("bench/delay720.svg"), plotDelay(stages, theirs("glass_mean")));
  const smaller = ours("idle_share") < ROOM && (await compareStreamers({ ...settings, size: [960, 540] }));
  const figures = [
    compared("Glass to glass p50 (ms)", "glass_p50", smaller ? ON_FULL_CORES : WITH_ROOM),
    ...(smaller ? [smaller.compared("The same at 540p, since 720p fills the cores", "glass_p50", WITH_ROOM)] : []),
    compared("Glass to glass p95 (ms)", "glass_p95", atMost(0.5)),
    compared("Frames shown a second", "fps", atLeast(1)),
    detail(compared("Bitrate (kbit/s)", "kbps", atLeast(0.9))),
    compared("Host CPU a frame (ms)", "cpu_ms_a_frame"),
    figure("Key press to display, p50 (ms)", ours("key_p50")),
    detail(figure("The same, less glass to glass p50 (ms)", ours("key_p50") - ours("glass_p50"), atMost(25))),
    detail(figure("Share of key presses seen in the video", ours("keys_shown"))),
    figure("Host's peak memory (MB)", ours("memory_mb"), under(100)),
    detail(figure("Share of the cores left idle", ours("idle_share"))),
    detail(figure("Least height", ours("least_height"), atLeast(720))),
    ...steps,
  ];
  return { figures, results };
}
