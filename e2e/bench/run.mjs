// The benchmark. Each file in suites/ exports `title` and `measure({ runs, seconds })`.
import { readdirSync, writeFileSync } from "node:fs";
import { cpus } from "node:os";
import { basename } from "node:path";
import { parseArgs } from "node:util";
import { outPath, program } from "../rig/paths.mjs";
import { markdownTable } from "./figures.mjs";
import { buildBaseline, furnishNamespace, isIsolated, restartIsolated } from "./stage.mjs";
import { watchStolenTime } from "./usage.mjs";

const SUITES = readdirSync(new URL("suites", import.meta.url)).map((file) => basename(file, ".mjs"));
const USAGE = `usage: node e2e/bench/run.mjs [${SUITES.join("|")}]... [--runs 3] [--seconds 10]`;

function readArguments() {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: { runs: { type: "string", default: "3" }, seconds: { type: "string", default: "10" } },
  });
  for (const [name, text] of Object.entries(values)) {
    if (!/^[1-9]\d*$/.test(text)) throw new Error(`--${name} takes a whole number from 1, not "${text}"`);
  }
  const unknown = positionals.find((name) => !SUITES.includes(name));
  if (unknown) throw new Error(`there is no suite "${unknown}"`);
  const settings = { runs: Number(values.runs), seconds: Number(values.seconds) };
  return { suites: positionals.length > 0 ? positionals : SUITES, settings };
}

async function report(name, settings) {
  const suite = await import(`./suites/${name}.mjs`);
  const stolen = watchStolenTime();
  const { figures, results } = await suite.measure(settings);
  const machine = `${cpus().length} cores of ${cpus()[0].model}, with ${Math.round(100 * stolen())}% of their time taken by the hypervisor`;
  const file = outPath(`bench/${name}.json`);
  writeFileSync(file, `${JSON.stringify({ date: new Date(), machine, ...settings, figures, results }, null, 2)}\n`);
  console.log(`\n## ${suite.title}\n\nMedians of ${settings.runs} × ${settings.seconds} s, on ${machine}.\n`);
  console.log(`${markdownTable(figures)}\n`);
  console.error(`saved ${file}`);
}

let request;
try {
  request = readArguments();
} catch (error) {
  console.error(`bench: ${error.message}\n${USAGE}`);
  process.exit(2);
}
try {
  if (isIsolated) {
    await furnishNamespace();
    for (const name of request.suites) await report(name, request.settings);
  } else {
    program("passpad");
    await buildBaseline();
    process.exitCode = restartIsolated();
  }
} catch (error) {
  console.error(`bench: ${error.message}`);
  process.exitCode = 1;
}
