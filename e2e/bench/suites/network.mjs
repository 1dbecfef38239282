import { writeFileSync } from "node:fs";
import { outPath } from "../../rig/paths.mjs";
import { withScope } from "../../rig/scope.mjs";
import { median } from "../figures.mjs";
import { freezes, gapsText, longLinkGaps } from "../network/gaps.mjs";
import { plot } from "../network/plot.mjs";
import { timeline, timelineText } from "../network/span.mjs";
import { STREAMERS } from "../network/streamers.mjs";
import { runTrial } from "../network/trial.mjs";

export { readChoices } from "../network/choices.mjs";
export const title = "Bad networks: passpad, beside pion's stock GCC and a fixed rate";
export const defaults = { runs: 1 };

/** A trial that fails has no numbers, so it meets no target, and the other rows go on. */
async function tryRow(row, streamer, size) {
  try {
    const record = await withScope((scope) => runTrial(scope, row, STREAMERS[streamer], size));
    const seconds = timeline(record, row.seconds);
    console.error(timelineText(seconds));
    console.error(`freezes: ${gapsText(freezes(record), record)}`);
    console.error(`the link's gaps: ${gapsText(longLinkGaps(record), record)}`);
    console.error(`${Math.round(100 * record.stolen)}% of the CPU's time was stolen`);
    return { seen: row.read({ ...record, fullHeight: size[1] }, row.seconds), timeline: seconds };
  } catch (error) {
    console.error(`failed: ${error.message}`);
    return { error: error.message, seen: {}, timeline: [] };
  }
}

function middle(runs = []) {
  const keys = Object.keys(runs[0]?.seen ?? {});
  return Object.fromEntries(keys.map((key) => [key, median(runs.map(({ seen }) => seen[key]))]));
}

function figuresOf(name, row, results) {
  const listFor = (streamer) => row.figures(...[name, row.reference].map((each) => middle(results[each]?.[streamer])));
  const [ours, gcc, fixed] = ["passpad", "gcc", "fixed"].map(listFor);
  return ours.map((each, i) => ({
    ...each,
    group: row.title,
    rivals: { "pion's GCC": gcc[i].value, "Fixed rate": fixed[i].value },
  }));
}

function savePlot(name, row, byStreamer) {
  const timelines = Object.keys(STREAMERS)
    .map((streamer) => [streamer, byStreamer[streamer]?.at(-1).timeline])
    .filter(([, seconds]) => seconds?.length > 0);
  if (timelines.length === 0) return;
  writeFileSync(outPath(`bench/network-${name}.svg`), plot(row.title, Object.fromEntries(timelines)));
}

/** Results are lists of runs, by row and streamer. */
export async function measure({ runs, seconds, rows, trials, size, codecs }) {
  const results = {};
  for (const [name, streamers] of Object.entries(trials)) {
    const row = { seconds, codecs, ...rows[name] };
    results[name] = Object.fromEntries(streamers.map((streamer) => [streamer, []]));
    for (let run = 1; run <= runs; run++) {
      for (const streamer of streamers) {
        console.error(`\nrun ${run} of ${runs}: ${name}, ${streamer}`);
        results[name][streamer].push(await tryRow(row, streamer, row.size ?? size));
      }
    }
    savePlot(name, row, results[name]);
  }
  return { figures: Object.keys(trials).flatMap((name) => figuresOf(name, rows[name], results)), results };
}
