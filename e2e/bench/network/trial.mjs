// One streamer on one row's link.
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { eventually } from "../../rig/wait.mjs";
import { startStage } from "../stage.mjs";
import { watchStolenTime } from "../usage.mjs";
import { startLink } from "./link.mjs";

const GLASS = fileURLToPath(new URL("../glass.mjs", import.meta.url));
const POLL_MS = 125;

/** Keeps asking a streamer about its last guest. Returns the answers so far, and a function that stops asking. */
function watchStream(streamer) {
  const streams = [];
  let watching = true;
  const done = (async () => {
    for (; watching; await sleep(POLL_MS)) {
      const stream = (await streamer.room()).guests.at(-1)?.stream;
      if (stream?.estimate) streams.push({ at: Date.now(), ...stream });
    }
  })();
  done.catch(() => {}); // reported on stopping
  const stop = () => {
    watching = false;
    return done;
  };
  return { streams, stop };
}

/** Returns all that the browser, the streamer and the link saw. Times are Unix ms, and `from` is second 0. */
export async function runTrial(scope, row, startStreamer, size) {
  const link = await startLink(scope, row.path);
  const streamer = await startStreamer(scope, await startStage(scope, undefined, size), row);
  if (row.flow) await link.startFlow(row.flow);
  const { streams, stop } = watchStream(streamer);
  scope.defer(stop);

  const options = { seconds: row.seconds, warmup: row.warmup, guests: row.guests ?? 1, script: row.script ?? "" };
  const words = Object.entries(options).map(([name, value]) => `--${name}=${value}`);
  const glass = link.startOnGuest(process.execPath, GLASS, streamer.url, "--trace", ...words);
  const line = (n) => {
    if (!glass.lines()[n]) throw new Error(`the browser showed no picture: ${glass.stderr}`);
    return JSON.parse(glass.lines()[n]);
  };
  const from = await eventually(() => line(0));
  const stolen = watchStolenTime();
  const capacities = [{ at: 0, mbit: row.path.mbit }];
  for (const { second, path, flow } of row.changes ?? []) {
    const at = from + 1000 * second;
    await sleep(at - Date.now());
    await (flow ? link.startFlow(flow) : link.set(path));
    if (path?.mbit) capacities.push({ at, mbit: path.mbit });
  }
  await glass.closed;
  return { from, ...line(1).trace, streams, capacities, crossings: await link.log(), stolen: stolen() };
}
