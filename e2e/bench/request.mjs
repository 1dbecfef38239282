// What a command line asks of the suites, and how to carry that out. Each file in suites/ exports `title` and
// `measure(settings)`, which returns `figures` and the `results` behind them. It may also export `defaults` for the
// settings, and `readChoices(options)` for more settings from the command line.
import { readdirSync } from "node:fs";
import { basename } from "node:path";
import { parseArgs } from "node:util";
import { build as buildWindows } from "./suites/windows.mjs";
import { buildBaseline, buildCrowd, buildHubLoad, buildStock } from "./testbed.mjs";
import { watchStolenTime } from "./usage.mjs";

export const SUITES = readdirSync(new URL("suites", import.meta.url)).map((file) => basename(file, ".mjs"));
const MODULES = Object.fromEntries(
  await Promise.all(SUITES.map(async (name) => [name, await import(`./suites/${name}.mjs`)])),
);
const DEFAULTS = { runs: 3, seconds: 10 };
const CHOICES = ["only", "streamers", "screen", "trace", "dropouts", "peer", "codecs", "footage", "before"];

/** Returns a `suite` with its `settings` for each suite that the arguments name, or for all if they name none. */
export function readRequests(args) {
  const options = Object.fromEntries([...Object.keys(DEFAULTS), ...CHOICES].map((name) => [name, { type: "string" }]));
  const { values, positionals } = parseArgs({ args, allowPositionals: true, options });
  const given = {};
  for (const [name, text] of Object.entries(values).filter(([name]) => name in DEFAULTS)) {
    if (!/^[1-9]\d*$/.test(text)) throw new Error(`--${name} takes a whole number from 1, not "${text}"`);
    given[name] = Number(text);
  }
  const unknown = positionals.find((name) => !SUITES.includes(name));
  if (unknown) throw new Error(`there is no suite "${unknown}"`);
  return (positionals.length > 0 ? positionals : SUITES).map((suite) => {
    const { defaults, readChoices } = MODULES[suite];
    return { suite, settings: { ...DEFAULTS, ...defaults, ...given, ...readChoices?.(values), peer: values.peer } };
  });
}

export async function buildFor(requests) {
  const wants = (...suites) => requests.some(({ suite }) => suites.includes(suite));
  await buildBaseline();
  if (wants("network")) await buildStock();
  if (wants("audience", "crowd")) await buildCrowd();
  if (wants("hub")) await buildHubLoad();
  if (wants("windows")) await buildWindows();
}

/** `stolen` is the share of the CPU's time that a hypervisor took meanwhile. */
export async function measure({ suite, settings }) {
  const stolen = watchStolenTime();
  const { figures, results } = await MODULES[suite].measure(settings);
  return { title: MODULES[suite].title, runs: settings.runs, date: new Date(), stolen: stolen(), figures, results };
}
