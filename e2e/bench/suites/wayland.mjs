import { setTimeout as sleep } from "node:timers/promises";
import { startPipeWire } from "../../rig/audio.mjs";
import { startChromium } from "../../rig/chromium.mjs";
import { IN_GAMESCOPE, startGamescope } from "../../rig/gamescope.mjs";
import { fixedVideo, startHost } from "../../rig/host.mjs";
import { scrape } from "../../rig/metrics.mjs";
import { ROOT } from "../../rig/paths.mjs";
import { run } from "../../rig/process.mjs";
import { atMost, detail, figure } from "../figures.mjs";
import { alternate } from "../rounds.mjs";

export const title = "Wayland: 720p60 through a real PipeWire server";

const WARM_UP_MS = 4000;

/** The whole host, with a guest in Chromium. */
async function measureHost(scope, seconds) {
  const audio = await startPipeWire(scope);
  await startGamescope(scope, audio, { size: [1280, 720], fps: 60 });
  const host = await startHost(scope, { audio, source: "screen", flags: fixedVideo(720), env: IN_GAMESCOPE });
  await (await startChromium(scope)).join(host.links.player);
  await sleep(WARM_UP_MS);
  const before = await scrape(host);
  await sleep(1000 * seconds);
  const after = await scrape(host);
  const grown = (pattern) => after(pattern) - before(pattern);
  const frames = grown("passpad_guest_frames_total\\S*");
  return { converted_ms: (1000 * grown('passpad_guest_frame_age_seconds_total\\S*"converted"}')) / frames };
}

/** Capture alone, which can be timed from the source's side, and whose allocations can be counted. */
async function measureCapture(seconds) {
  const bench = ["-run", "^$", "-bench", "PipeWireToSink", "-benchtime", `${60 * seconds}x`, "./capture"];
  const report = await run("go", ["-C", ROOT, "test", "-tags", "extlib", ...bench]);
  const read = (unit) => Number(report.match(new RegExp(`(\\S+) ${unit}`))?.[1]);
  return { p99_ms: read("p99-ms"), allocations: read("allocs/op") };
}

export async function measure({ runs, seconds }) {
  const { results, middle } = await alternate(runs, {
    host: (scope) => measureHost(scope, seconds),
    capture: () => measureCapture(seconds),
  });
  const figures = [
    figure("From PipeWire's buffer to a frame in YUV, mean (ms)", middle("host", "converted_ms"), atMost(3)),
    detail(figure("From the source's queue to a copied frame, p99 (ms)", middle("capture", "p99_ms"), atMost(3))),
    detail(figure("Capture's allocations a frame", middle("capture", "allocations"), atMost(0))),
  ];
  return { figures, results };
}
