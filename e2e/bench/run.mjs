// `make bench`: runs suites, and prints all of their figures.
import { writeFileSync } from "node:fs";
import { outPath } from "../rig/paths.mjs";
import { runIsolated } from "./command.mjs";
import { markdownTable } from "./figures.mjs";
import { buildFor, measure, readRequests, SUITES } from "./request.mjs";

const USAGE = `usage: node e2e/bench/run.mjs [${SUITES.join("|")}]... [--runs 3] [--seconds 10]
for delay720 and delay1080: [--peer URL]
for first: [--before PROGRAM]
for network: [--only ROW,...] [--streamers passpad,gcc,fixed] [--screen 1280x720]
             [--trace FILE,...] [--dropouts 220/2500,...] [--codecs vp9,...]
for picture: [--only ROW,CLIP,...] [--screen 960x540] [--footage FILE,...] [--codecs vp9,...]
for codecs: [--codecs vp9,av1] [--screen 960x540]`;

async function report(request) {
  const measured = await measure(request);
  const { title, runs, stolen, figures } = measured;
  const file = outPath(`bench/${request.suite}.json`);
  writeFileSync(file, `${JSON.stringify(measured, null, 2)}\n`);
  console.log(`\n## ${title}\n\nRuns: ${runs}. A hypervisor took ${Math.round(100 * stolen)}% of the CPU's time.\n`);
  console.log(`${markdownTable(figures)}\n`);
  console.error(`saved ${file}`);
}

await runIsolated({
  name: "bench",
  usage: USAGE,
  readArguments: () => readRequests(process.argv.slice(2)),
  build: buildFor,
  async measure(requests) {
    for (const request of requests) await report(request);
  },
});
