// Where a result came from, so that results of different code or machines never share a page.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { cpus, totalmem } from "node:os";

/** Docs, tests and the page's own writer. Go's tests are not among them, because some hold benchmarks. */
const CANNOT_CHANGE_A_FIGURE = /\.md$|\.test\.mjs$|^(docs|\.ci|compat|webclient\/test|e2e\/soak|e2e\/bench\/page)\//;
const SUITE_FILE = /^e2e\/bench\/(?:suites\/(\w+)\.mjs$|(network|picture)\/)/;

/** `code` has a hash of each suite's own files, and one of all that they share, which includes the product. */
export function readOrigin(root) {
  const git = (...args) => execFileSync("git", ["-C", root, ...args], { encoding: "utf8" }).trimEnd();
  const list = (...args) =>
    git(...args, "-z")
      .split("\0")
      .slice(0, -1);
  const changed = list("status", "--porcelain", "--no-renames", "--untracked-files=all")
    .map((entry) => entry.slice(3))
    .find((file) => !CANNOT_CHANGE_A_FIGURE.test(file));
  if (changed) throw new Error(`the figures name their commit, so first commit or undo the change to ${changed}`);

  const hashes = {};
  for (const entry of list("ls-files", "--stage")) {
    const file = entry.split("\t")[1];
    if (CANNOT_CHANGE_A_FIGURE.test(file)) continue;
    const owner = SUITE_FILE.exec(file)?.slice(1).join("") ?? "shared";
    hashes[owner] ??= createHash("sha256");
    hashes[owner].update(entry);
  }
  return {
    commit: git("rev-parse", "--short", "HEAD"),
    machine: `${cpus().length} cores of ${cpus()[0].model.trim()} with ${Math.round(totalmem() / 2 ** 30)} GB of memory`,
    code: Object.fromEntries(Object.entries(hashes).map(([owner, hash]) => [owner, hash.digest("hex")])),
  };
}

/** Whether a table's saved result, if there is one, has this machine and, as far as its suite goes, this code. */
export const comesFrom = (table, { machine, code }) =>
  table?.machine === machine && ["shared", table.suite].every((owner) => table.code[owner] === code[owner]);

/** Takes the saved results by table, and returns the newest. It throws if one is missing, or does not belong with that. */
export function commonOrigin(tables) {
  const [newest] = Object.values(tables)
    .filter(Boolean)
    .sort((a, b) => new Date(b.date) - new Date(a.date));
  const strays = Object.keys(tables).filter((name) => !(newest && comesFrom(tables[name], newest)));
  if (strays.length === 0) return newest;
  throw new Error(`these tables are missing, or from other code or another machine: ${strays.join(", ")}`);
}
