import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { startHost } from "../../rig/host.mjs";
import { cachePath } from "../../rig/paths.mjs";
import { start } from "../../rig/process.mjs";
import { prepareMediaMTX } from "../../rig/sfu.mjs";
import { eventually } from "../../rig/wait.mjs";
import { atMost, detail, figure, under } from "../figures.mjs";
import { alternate } from "../rounds.mjs";
import { glass, startTestbed } from "../testbed.mjs";
import { cpuMs, peakMemoryMB } from "../usage.mjs";

const VIEWERS = 100;
const WATCHERS = 2000;
/** The glass figures are whole milliseconds, and two runs alike differ by about this. */
const UNMOVED_MS = 3;

export const title = "Watchers through MediaMTX, and in the queue";
export const defaults = { runs: 3, seconds: 8 };

/** The size is pinned, so that the ladder cannot hide a cost. */
async function startShow(scope, height, flags, withSFU = true) {
  const { screen, audio } = await startTestbed(scope, undefined, [(height * 16) / 9, height]);
  const sfu = withSFU && (await prepareMediaMTX(scope));
  const [server] = sfu ? await sfu.start() : [];
  const pinned = ["--min-height", `${height}`, "--preset", "ultrafast"];
  const host = await startHost(scope, { screen, audio, flags: [...pinned, ...(sfu.flags ?? []), ...flags] });
  if (sfu) await host.waitFor({ event: "upload", live: true });
  return { host, server };
}

/** Returns the function that sends the crowd home, and gives its figures. */
async function gather(scope, link, ...flags) {
  const crowd = start(scope, cachePath("crowd"), [`-link=${link}`, ...flags]);
  await eventually(() => assert.equal(crowd.lines()[0], "ready", crowd.stderr));
  return async () => {
    await crowd.stop("SIGTERM");
    await crowd.closed;
    return JSON.parse(crowd.lines()[1] ?? assert.fail(crowd.stderr));
  };
}

export async function measure({ runs, seconds }) {
  const viewed = (count) => async (scope) => {
    const { host, server } = await startShow(scope, 360, ["--audience-bitrate", "500k", "--fps", "30"]);
    const dismiss = await gather(scope, host.links.viewer, "-watch", `-size=${count}`);
    await sleep(2000);
    const read = async () => ({ ...(await host.room()).upload.stream, at: Date.now() });
    const [before, hostBefore, sfuBefore] = [await read(), cpuMs(host.pid), cpuMs(server.pid)];
    await sleep(1000 * seconds);
    const [hostMs, sfuMs, after] = [cpuMs(host.pid) - hostBefore, cpuMs(server.pid) - sfuBefore, await read()];
    const { gaps, packets } = await dismiss();
    return {
      upload_kbps: (8 * (after.bytes - before.bytes)) / (after.at - before.at),
      cpu_ms_a_frame: hostMs / (after.frames - before.frames),
      sfu_cores: sfuMs / (after.at - before.at),
      sfu_mb: peakMemoryMB(server.pid),
      gaps: gaps / packets,
    };
  };
  const timed = (role) => async (scope) => {
    const { host } = await startShow(scope, 540, ["--max-bitrate", "4M"]);
    return glass(host.links[role], seconds);
  };
  const queued = (count) => async (scope) => {
    const { host } = await startShow(scope, 540, ["--max-bitrate", "4M", "--direct-watchers", "0"], false);
    const dismiss = count > 0 && (await gather(scope, host.links.viewer, `-size=${count}`, "-churn=1s"));
    const [before, began] = [cpuMs(host.pid), Date.now()];
    const seen = await glass(host.links.player, seconds);
    const cores = (cpuMs(host.pid) - before) / (Date.now() - began);
    const memory_mb = peakMemoryMB(host.pid);
    const { queue } = await host.room();
    if (dismiss) await dismiss();
    return { ...seen, cores, memory_mb, queue: queue.length };
  };
  const { results, middle } = await alternate(runs, {
    ...{ one: viewed(1), many: viewed(VIEWERS) },
    ...{ player: timed("player"), viewer: timed("viewer") },
    ...{ alone: queued(0), crowded: queued(WATCHERS) },
  });

  const growth = (key) => middle("many", key) / middle("one", key);
  const watcherLag = middle("viewer", "glass_p50") - middle("player", "glass_p50");
  const cost = (name, key, target) =>
    figure(`A queue of ${WATCHERS}: ${name}`, middle("crowded", key) - middle("alone", key), target);
  const figures = [
    figure(`Host's upload with ${VIEWERS} watchers ÷ with one`, growth("upload_kbps"), under(1.05)),
    detail(figure(`Host CPU a frame with ${VIEWERS} watchers ÷ with one`, growth("cpu_ms_a_frame"), under(1.05))),
    figure(`MediaMTX's CPU with ${VIEWERS} watchers (cores)`, middle("many", "sfu_cores")),
    figure(`MediaMTX's memory with ${VIEWERS} watchers (MB)`, middle("many", "sfu_mb")),
    detail(figure("Share of watchers' packets that followed a gap", middle("many", "gaps"))),
    figure("A watcher's glass to glass p50 above a player's, at 540p60 (ms)", watcherLag, atMost(60)),
    detail(figure("Watchers in the queue at the end", middle("crowded", "queue"))),
    cost("added memory (MB)", "memory_mb", under(150)),
    detail(cost("added CPU (cores)", "cores")),
    detail(cost("a player's added glass to glass p95 (ms)", "glass_p95", atMost(UNMOVED_MS))),
  ];
  return { figures, results };
}
