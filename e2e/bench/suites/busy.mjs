import { availableParallelism } from "node:os";
import { compareStreamers } from "../delay.mjs";
import { atLeast, atMost, detail, figure } from "../figures.mjs";

export const title = "720p60, beside a busy loop for each core";
export const defaults = { runs: 5, seconds: 8 };

export async function measure(settings) {
  const busy = { ...settings, size: [1280, 720], busyLoops: availableParallelism() };
  const { results, ours, compared, steps } = await compareStreamers(busy);
  const figures = [
    compared("Glass to glass p50 (ms)", "glass_p50", atMost(0.4)),
    compared("Glass to glass p95 (ms)", "glass_p95"),
    compared("Frames shown a second", "fps", atLeast(1)),
    detail(figure("Share of the cores left idle", ours("idle_share"), atMost(0.01))),
    detail(figure("Least height", ours("least_height"), atLeast(720))),
    ...steps,
  ];
  return { figures, results };
}
