import { findProgram } from "../../rig/paths.mjs";
import { atMost, besideBaseline, figure } from "../figures.mjs";
import { alternate } from "../rounds.mjs";
import { glass, startBaseline, startPasspad, startTestbed } from "../testbed.mjs";

export const title = "The first picture: from opening the link in a new browser to a frame on show, at 720p60";
export const defaults = { runs: 9, seconds: 1 };

export function readChoices({ before }) {
  if (before !== undefined && !findProgram(before))
    throw new Error(`--before takes a build of passpad, not "${before}"`);
  return { before };
}

export async function measure({ runs, seconds, before }) {
  const trial = (start, settings) => async (scope) => {
    const { url } = await start(scope, await startTestbed(scope), settings);
    return { first_ms: (await glass(url, seconds, "--warmup", "0")).first_frame_ms };
  };
  const rivals = { baseline: trial(startBaseline), ...(before && { before: trial(startPasspad, { build: before }) }) };
  const { results, middle } = await alternate(runs, { passpad: trial(startPasspad), ...rivals });
  const theirs = Object.fromEntries(Object.keys(rivals).map((rival) => [rival, middle(rival, "first_ms")]));
  const ours = middle("passpad", "first_ms");
  const figures = [
    besideBaseline("Time to the first picture (ms)", ours, theirs, atMost(0.7)),
    ...(before ? [figure("÷ the other build", ours / theirs.before, atMost(1))] : []),
  ];
  return { figures, results };
}
