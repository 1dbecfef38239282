import assert from "node:assert/strict";
import { cachePath } from "../../rig/paths.mjs";
import { run, start } from "../../rig/process.mjs";
import { eventually } from "../../rig/wait.mjs";
import { atLeast, detail, figure, under } from "../figures.mjs";
import { alternate } from "../rounds.mjs";
import { peakMemoryMB, watchCPU } from "../usage.mjs";

const ROOMS = 2000;
const GUESTS_EACH = 4;
/** The load program waits out its guests' last pause after it has taken its figures. */
const LEAVING_MS = 3000;

export const title = "A hub with 2,000 rooms of 4 guests";
export const defaults = { runs: 1, seconds: 70 };

export async function measure({ runs, seconds }) {
  const trial = async (scope) => {
    const hub = start(scope, "passpad", ["hub", "--listen", "127.0.0.1:0"]);
    const url = await eventually(() => hub.lines()[0]?.match(/http\S+/)?.[0] ?? assert.fail(hub.stderr));
    const coresBusy = watchCPU(scope, hub.pid);
    const flags = [`-hub=${url}`, `-rooms=${ROOMS}`, `-guests=${GUESTS_EACH}`, `-hold=${seconds}s`];
    const seen = JSON.parse(await run(cachePath("hubload"), flags));
    const cores = coresBusy([Date.now() - 1000 * seconds, Date.now() - Math.min(LEAVING_MS, 500 * seconds)]);
    return { ...seen, cores, memory_mb: peakMemoryMB(hub.pid) };
  };
  const { results, middle } = await alternate(runs, { hub: trial });
  const figures = [
    figure("The hub's peak memory (MB)", middle("hub", "memory_mb"), under(500)),
    figure("The hub's CPU (cores)", middle("hub", "cores")),
    detail(figure("Rooms at the end", middle("hub", "rooms"), atLeast(ROOMS))),
    detail(figure("Guests who had every answer", middle("hub", "guests"), atLeast(ROOMS * GUESTS_EACH))),
    detail(figure("Round trip p50 (ms)", middle("hub", "round_trip_p50"))),
    detail(figure("Round trip p95 (ms)", middle("hub", "round_trip_p95"))),
  ];
  return { figures, results };
}
