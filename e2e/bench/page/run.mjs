// `make figures`: takes the tables that have no current result, and writes docs/performance.md and the README's figures.
import { existsSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual, parseArgs } from "node:util";
import { outPath, ROOT } from "../../rig/paths.mjs";
import { runIsolated } from "../command.mjs";
import { markdownTable } from "../figures.mjs";
import { buildFor, measure, readRequests } from "../request.mjs";
import { comesFrom, readOrigin } from "./origin.mjs";
import { argumentsOf, TABLES } from "./tables.mjs";
import { rewrite } from "./write.mjs";

const NAMES = Object.keys(TABLES);
const PAGES = ["docs/performance.md", "README.md"].map((page) => join(ROOT, page));
const USAGE = `usage: node e2e/bench/page/run.mjs [TABLE]... [--trace FILE,...] [--footage FILE,...] [--peer URL]
       node e2e/bench/page/run.mjs --write-only
tables: ${NAMES.join(" ")}`;

const fileOf = (name) => outPath(`figures/${name}.json`);
const load = (name) => (existsSync(fileOf(name)) ? JSON.parse(readFileSync(fileOf(name), "utf8")) : undefined);

/** Returns the tables to take: those that are named, or else all that are not current. */
function readArguments() {
  const text = { type: "string" };
  const options = { trace: text, footage: text, peer: text, "write-only": { type: "boolean" } };
  const { values, positionals } = parseArgs({ allowPositionals: true, options });
  const unknown = positionals.find((name) => !NAMES.includes(name));
  if (unknown) throw new Error(`there is no table "${unknown}"`);
  if (values["write-only"]) {
    if (positionals.length > 0) throw new Error("--write-only takes no tables");
    return [];
  }
  if (process.env.PASSPAD_BIN) throw new Error("the figures are of this checkout's own build: unset PASSPAD_BIN");
  const origin = readOrigin(ROOT);
  const tables = (positionals.length > 0 ? positionals : NAMES).map((name) => {
    const args = argumentsOf(name, values);
    return { name, args, origin, ...readRequests(args)[0] };
  });
  const isCurrent = ({ name, args }) => comesFrom(load(name), origin) && isDeepStrictEqual(load(name).args, args);
  return positionals.length > 0 ? tables : tables.filter((table) => !isCurrent(table));
}

async function take({ name, args, origin, suite, settings }) {
  const assertSameCode = () => {
    if (!comesFrom({ ...origin, suite }, readOrigin(ROOT))) throw new Error("the code changed during the run");
  };
  assertSameCode();
  const plotPath = (plot) => outPath(`bench/${plot}`);
  const { plots = [] } = TABLES[name];
  for (const plot of plots) rmSync(plotPath(plot), { force: true });
  const measured = await measure({ suite, settings });
  console.log(`${markdownTable(measured.figures)}\n`);
  const images = Object.fromEntries(plots.map((plot) => [plot, readFileSync(plotPath(plot), "utf8")]));
  const result = { ...origin, suite, args, ...measured, images };
  assertSameCode();
  const unmeasured = measured.figures.find(({ value, target }) => target && Number.isNaN(value ?? NaN));
  if (unmeasured) throw new Error(`"${unmeasured.name}" was not measured`);
  writeFileSync(`${fileOf(name)}.part`, `${JSON.stringify(result, null, 2)}\n`);
  renameSync(`${fileOf(name)}.part`, fileOf(name));
}

function writePages() {
  const tables = Object.fromEntries(NAMES.map((name) => [name, load(name)]));
  const pages = PAGES.map((file) => [file, rewrite(readFileSync(file, "utf8"), tables)]);
  const images = Object.values(tables).flatMap((table) => Object.entries(table.images));
  for (const [file, text] of [...pages, ...images.map(([name, svg]) => [join(ROOT, "docs/images", name), svg])]) {
    writeFileSync(file, text);
    console.error(`wrote ${file}`);
  }
}

/** A table that breaks down does not stop the others. */
async function takeAndWrite(tables) {
  const broken = [];
  for (const [i, table] of tables.entries()) {
    console.log(`\n## ${table.name}, ${i + 1} of ${tables.length}, from ${new Date().toLocaleTimeString()}\n`);
    await take(table).catch((error) => {
      console.error(error);
      broken.push(table.name);
    });
  }
  if (broken.length > 0) throw new Error(`these tables broke down, and the others are saved: ${broken.join(", ")}`);
  writePages();
}

await runIsolated({ name: "figures", usage: USAGE, readArguments, build: buildFor, measure: takeAndWrite });
