import assert from "node:assert/strict";
import { closeSync, fsyncSync, openSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fixedVideo, startHost } from "../../rig/host.mjs";
import { cachePath } from "../../rig/paths.mjs";
import { start } from "../../rig/process.mjs";
import { eventually } from "../../rig/wait.mjs";
import { atLeast, atMost, detail, figure, median, under } from "../figures.mjs";
import { alternate } from "../rounds.mjs";
import { startTestbed } from "../testbed.mjs";

const ARRIVALS = 5000;
const KNOCKING_S = 10;
const ALL_IN_S = 60;
const PRESENT = 2000;
const CALLS = 20;

export const title = "A crowd, beside a game at 540p60";
export const defaults = { runs: 3, seconds: 8 };

const startCrowd = (scope, link, ...flags) => start(scope, cachePath("crowd"), [`-link=${link}`, ...flags]);

/** Resolves once all are in, or one has been sent away. */
const settled = (crowd) =>
  eventually(() => assert.ok(crowd.lines().includes("ready") || crowd.stderr), 2000 * ALL_IN_S);

/** The size is pinned, so that the ladder cannot hide a cost. `frames` counts those that have reached the player. */
async function startGame(scope) {
  const { screen, audio } = await startTestbed(scope, undefined, [960, 540]);
  const state = scope.folder();
  const flags = [...fixedVideo(540), "--preset", "ultrafast", "--max-bitrate", "4M"];
  const host = await startHost(scope, { screen, audio, state, flags });
  const player = startCrowd(scope, host.links.player, "-play");
  await settled(player);
  async function frames() {
    const line = player.lines().length;
    player.stdin.write("\n");
    return eventually(() => JSON.parse(player.lines()[line] ?? assert.fail(player.stderr)));
  }
  await sleep(2000);
  return { host, state, frames };
}

const rate = (from, until) => (1000 * (until.frames - from.frames)) / (until.at - from.at);

const arrive = (seconds) => async (scope) => {
  const { host, frames } = await startGame(scope);
  const quiet = await frames();
  await sleep(1000 * seconds);
  const began = await frames();
  const crowd = startCrowd(scope, host.ready.queue, `-size=${ARRIVALS}`, `-rate=${ARRIVALS / KNOCKING_S}`);
  await sleep(1000 * KNOCKING_S);
  const knocked = await frames();
  await settled(crowd);
  const allIn = await frames();
  await sleep(1000 * ALL_IN_S - (allIn.at - began.at)); // longer than any of the host's limits on a newcomer
  const { queue } = await host.room();
  if (crowd.stderr) console.error(crowd.stderr);
  const alone = rate(quiet, began);
  return {
    kept_knocking: rate(began, knocked) / alone,
    kept_entering: rate(began, allIn) / alone,
    all_in_s: crowd.stderr ? Number.NaN : (allIn.at - began.at) / 1000,
    dropped: ARRIVALS - queue.length,
  };
};

/** What any safe save of such a file must do. */
function syncLikeFile(folder, content) {
  const flush = (file) => {
    fsyncSync(file);
    closeSync(file);
  };
  const file = openSync(join(folder, "like.new"), "w");
  writeFileSync(file, content);
  flush(file);
  renameSync(join(folder, "like.new"), join(folder, "like"));
  flush(openSync(folder, "r"));
}

/** Reads the whole answer, but leaves it unparsed: that would be the caller's time. A 202 would not have been saved. */
async function post({ ready }, path) {
  const headers = { Authorization: `Bearer ${ready.token}` };
  const reply = await fetch(ready.api.replace(/\/$/, "") + path, { method: "POST", headers });
  await reply.arrayBuffer();
  assert.equal(reply.status, 200);
}

async function timed(action) {
  await sleep(100 * Math.random()); // so that a call may meet a save that is under way
  const began = performance.now();
  await action();
  return performance.now() - began;
}

async function change(scope) {
  const { host, state } = await startGame(scope);
  const crowd = startCrowd(scope, host.ready.queue, `-size=${PRESENT + CALLS}`);
  await settled(crowd);
  const { queue } = await host.room();
  assert.equal(queue.length, PRESENT + CALLS, crowd.stderr);
  const times = { sync: [], ban: [], link: [] };
  for (const guest of queue.slice(0, CALLS)) {
    times.ban.push(await timed(() => post(host, `/guests/${guest}/ban`)));
    times.link.push(await timed(() => post(host, "/links/queue")));
    const content = readFileSync(join(state, "room.json"));
    times.sync.push(await timed(() => syncLikeFile(state, content)));
  }
  const sync = median(times.sync);
  return {
    sync,
    ban: median(times.ban) - sync,
    link: median(times.link) - sync,
    slowest: Math.max(...times.ban, ...times.link) - sync,
  };
}

export async function measure({ runs, seconds }) {
  const { results, middle } = await alternate(runs, { arrive: arrive(seconds), change });
  const mostDropped = Math.max(...results.arrive.map(({ dropped }) => dropped));
  const figures = [
    figure(
      `Share of frames that a player keeps while ${ARRIVALS} watchers connect in ${KNOCKING_S} s`,
      middle("arrive", "kept_knocking"),
      atLeast(0.8),
    ),
    detail(figure("The same, until all have joined", middle("arrive", "kept_entering"), atLeast(0.8))),
    figure("Time until all have joined (s)", middle("arrive", "all_in_s"), atMost(ALL_IN_S)),
    detail(figure("Watchers dropped, in the worst run", mostDropped, atMost(0))),
    figure(`Median time of a ban, with ${PRESENT} watchers (ms)`, middle("change", "ban"), under(50)),
    detail(figure("Median time of a new link (ms)", middle("change", "link"), under(50))),
    figure(`The slowest of ${CALLS} bans and ${CALLS} new links (ms)`, middle("change", "slowest"), under(50)),
    detail(figure("The disk's own time, which those leave out (ms)", middle("change", "sync"))),
  ];
  return { figures, results };
}
