// passpad, the baseline and perhaps a peer take turns on one testbed.
import { start } from "../rig/process.mjs";
import { besideBaseline, detail, figure } from "./figures.mjs";
import { alternate } from "./rounds.mjs";
import { STEPS, STEPS_SCRIPT, stepTimes, watchHostSteps } from "./steps.mjs";
import { awaitPeer, glass, startBaseline, startPasspad, startTestbed } from "./testbed.mjs";
import { peakMemoryMB, watchCPU, watchIdle } from "./usage.mjs";

export async function timeStreamer(scope, startStreamer, settings) {
  const { seconds, hertz, size, busyLoops = 0 } = settings;
  for (let i = 0; i < busyLoops; i++) start(scope, "sh", ["-c", "while :; do :; done"]);
  const streamer = await startStreamer(scope, await startTestbed(scope, hertz, size), settings);
  const [coresBusy, idleShare] = [watchCPU(scope, streamer.pid), watchIdle(scope)];
  const hostAges = startStreamer === startPasspad && watchHostSteps(scope, streamer);
  const { steps, ...seen } = await glass(
    streamer.url,
    seconds,
    "--keys",
    ...(hostAges ? ["--script", STEPS_SCRIPT] : []),
  );
  if (seen.audio_buffer_ms === null) throw new Error(`no sound came from ${streamer.url}`);
  const [shown, pressed] = seen.keys_seen.split("/");
  return {
    ...seen,
    ...(hostAges && stepTimes(steps, hostAges(seen.period))),
    keys_shown: shown / pressed,
    least_height: Math.min(...seen.heights),
    cpu_ms_a_frame: (1000 * coresBusy(seen.period)) / seen.decoded_fps,
    idle_share: idleShare(seen.period),
    memory_mb: peakMemoryMB(streamer.pid),
  };
}

/** passpad is held at the screen's size, or a slow machine would win by sending less. */
export async function compareStreamers({ more = [], ...rest }) {
  const settings = { ...rest, more: ["--min-height", String(rest.size[1]), ...more] };
  const rivals = { baseline: startBaseline, ...(settings.peer && { peer: awaitPeer }) };
  const trials = Object.entries({ passpad: startPasspad, ...rivals }).map(([name, startStreamer]) => [
    name,
    (scope) => timeStreamer(scope, startStreamer, settings),
  ]);
  const { results, middle } = await alternate(settings.runs, Object.fromEntries(trials));
  const ours = (key) => middle("passpad", key);
  const theirs = (key) => Object.fromEntries(Object.keys(rivals).map((rival) => [rival, middle(rival, key)]));
  return {
    results,
    ours,
    theirs,
    /** The target is for the ratio to the baseline. */
    compared: (name, key, target) => besideBaseline(name, ours(key), theirs(key), target),
    steps: Object.entries(STEPS).map(([step, name]) => detail(figure(`${name} (mean ms)`, ours(step)))),
  };
}
