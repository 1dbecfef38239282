// How `make figures` turns saved results into pages, and which results it takes for its own. Nothing here is timed.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { atLeast, atMost, besideBaseline, detail, figure } from "./bench/figures.mjs";
import { makeRows } from "./bench/network/rows.mjs";
import { comesFrom, readOrigin } from "./bench/page/origin.mjs";
import { argumentsOf, TABLES } from "./bench/page/tables.mjs";
import { rewrite } from "./bench/page/write.mjs";
import { readRequests } from "./bench/request.mjs";
import { ROOT } from "./rig/paths.mjs";
import { withScope } from "./rig/scope.mjs";

const ORIGIN = { commit: "abc1234", machine: "2 cores", code: { shared: "a", hub: "b" }, date: "2030-01-02T03:00:00Z" };

/** A result as it comes back from its file, where NaN has become null. */
const saved = (figures, more) =>
  JSON.parse(JSON.stringify({ ...ORIGIN, suite: "hub", title: "Title", runs: 3, stolen: 0, figures, ...more }));
const block = (names, text = "") => `<!-- figures: ${names} -->\n${text}<!-- end -->`;
const linesOf = (names, tables) => rewrite(block(names), tables).split("\n").slice(1, -2);
const inGroup = (group, ...figures) => figures.map((each) => ({ ...each, group }));

test("the performance page shows each table once, and each table's arguments are valid", () => {
  const page = readFileSync(join(ROOT, "docs/performance.md"), "utf8");
  const shown = [...page.matchAll(/<!-- figures: (.*) -->/g)].flatMap(([, names]) => names.split(" "));
  assert.deepEqual(shown.sort(), ["headlines", ...Object.keys(TABLES)].sort());
  for (const name of Object.keys(TABLES)) assert.equal(readRequests(argumentsOf(name)).length, 1, name);
});

test("only the blocks of a page change, and a second writing changes nothing", () => {
  const tables = { hub: saved([figure("Costs $1", 1)]), crowd: saved([figure("Other", 2)]) };
  const page = rewrite(`Before\n${block("hub", "stale\n")}\nBetween\n${block("crowd")}\nAfter\n`, tables);
  assert.match(page, /^Before\n<!-- figures: hub -->\n.*Costs \$1 .*\nBetween\n.*Other.*\n\n<!-- end -->\nAfter\n$/s);
  assert.doesNotMatch(page, /stale/);
  assert.equal(rewrite(page, tables), page);
});

test("a block that is not closed, or names no table, is refused", () => {
  const tables = { hub: saved([]) };
  assert.throws(() => rewrite(`<!-- figures: hub -->\nProse\n${block("hub")}`, tables), /has no <!-- end -->/);
  assert.throws(() => rewrite(block("hub nope"), tables), /there is no table "nope"/);
});

test("a list marks its misses, and shows a detail only if that missed", () => {
  const hub = saved([
    besideBaseline("Delay", 30, { baseline: 90 }, atMost(0.25)),
    detail(figure("Met", 1, atMost(2))),
    detail(figure("Untargeted", 1)),
    detail(figure("Missed", 123.4, atMost(2))),
  ]);
  const crowd = saved([figure("Failed", Number.NaN, atMost(1)), figure("Share", 0.0173, atMost(0.02))], { runs: 1 });
  assert.deepEqual(linesOf("hub crowd", { hub, crowd }), [
    "| Figure | Measured | baseline | ÷ baseline | Target |",
    "| --- | --: | --: | --: | --: |",
    "| *Title* (`hub`, 3 runs) |  |  |  |  |",
    "| Delay | 30 | 90 | **0.33** | ≤ 0.25, missed |",
    "| Missed | **123** |  |  | ≤ 2, missed |",
    "| *Title* (`crowd`, one run) |  |  |  |  |",
    "| Failed | **not measured** |  |  | ≤ 1, missed |",
    "| Share | 0.017 |  |  | ≤ 0.02 |",
  ]);
});

test("a grid gives a shared target once, rivals in brackets, and missed details below", () => {
  const frames = (value, rivals) => ({ ...figure("frames", value, atLeast(50)), rivals });
  const codecs = saved([
    ...inGroup("A", frames(60, { x: 40, y: Number.NaN }), figure("gain", 2, atLeast(1)), detail(figure("met", 1))),
    ...inGroup("B", frames(45), figure("gain", 2, atLeast(3)), figure("more", 7), detail(figure("rate", 9, atMost(8)))),
  ]);
  assert.deepEqual(linesOf("codecs", { codecs }).slice(2), [
    "|  | Frames | Gain | More |",
    "| --- | --: | --: | --: |",
    "| Target | ≥ 50 |  |  |",
    "| A | 60 (40) | 2; target ≥ 1 |  |",
    "| B | **45** | **2**; target ≥ 3 | 7 |",
    "",
    "| Figure | Measured | Target |",
    "| --- | --: | --: |",
    "| B: rate | **9** | ≤ 8, missed |",
  ]);
});

test("the headlines quote the results, and name the machine and the newest commit", () => {
  const runs = (results) => saved([], { results });
  const delays = (ours, theirs) =>
    runs({
      passpad: [99, ours, 1].map((glass_p50) => ({ glass_p50, least_height: 540, memory_mb: 66.4 })),
      baseline: [{ glass_p50: theirs }],
    });
  const rows = makeRows();
  const network = (name, seen) => inGroup(rows[name].title, ...rows[name].figures(seen, { fps: 60 }));
  const tables = {
    delay720: delays(16, 68),
    busy: delays(31, 88),
    first: runs({ passpad: [{ first_ms: 401 }], baseline: [{ first_ms: 1075 }] }),
    picture: saved([5.04, 2.2].map((gain) => figure("gain (dB)", gain, atLeast(3)))),
    loss: saved([...network("loss3", { fps: 60 }), ...network("loss10", { fps: 57 })]),
    dropouts: saved(network("dropouts-220-2500", { frozen: 2400, down: 1760, dropouts: 8 })),
    audience: { ...runs({ one: [{ upload_kbps: 500 }], many: [{ upload_kbps: 505 }] }), commit: "def5678" },
  };
  tables.audience.date = "2030-01-03T00:10:00Z";
  const lines = linesOf("headlines", tables);
  const numbers = lines.slice(0, 5).map((line) => line.match(/(?<![x\d])\d+(\.\d+)?/g).join(" "));
  assert.deepEqual(numbers, ["16 540 68 31 88 540", "0.4 1.1", "2.2 5.0 3", "95 80", "66 540 100 1.01"]);
  assert.match(lines[6], /^Measured on 2030-01-03 at commit `def5678`, on 2 cores,.* met 4 of 11 targets\.$/);
  assert.throws(() => linesOf("headlines", { ...tables, loss: saved(network("loss10", {})) }), /not measured/);
});

test("results that are missing, or of other code or another machine, make no page", () => {
  const hub = saved([], { date: "2031-01-01" });
  const others = [{ machine: "8 cores" }, { code: { shared: "z", hub: "b" } }, { code: { shared: "a", hub: "z" } }];
  for (const crowd of [undefined, ...others.map((other) => saved([], other))]) {
    assert.throws(() => rewrite(block("hub"), { hub, crowd }), /another machine: crowd$/);
  }
  assert.throws(() => rewrite(block("hub"), { hub: undefined }), /missing.*: hub$/);
});

test("a result outlives changes to docs and to other suites, but not to the product or its own suite", () =>
  withScope((scope) => {
    const root = scope.folder();
    const env = { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: "1" };
    const git = (...args) =>
      execFileSync("git", ["-c", "user.name=A", "-c", "user.email=a@a", ...args], { cwd: root, env });
    function write(file) {
      mkdirSync(dirname(join(root, file)), { recursive: true });
      writeFileSync(join(root, file), "more\n", { flag: "a" });
    }
    function commit(file) {
      write(file);
      git("add", ".");
      git("commit", "-m", file);
      return readOrigin(root);
    }
    git("init", "-q", "-b", "main");
    commit("agent/a.go");
    const outlives = (file) => comesFrom({ ...readOrigin(root), suite: "network" }, commit(file));
    for (const file of ["README.md", "docs/images/a.svg", "e2e/bench/page/a.mjs", "e2e/bench/suites/hub.mjs"]) {
      assert.ok(outlives(file), file);
    }
    for (const file of ["agent/a.go", "e2e/rig/a.mjs", "e2e/bench/suites/network.mjs", "e2e/bench/network/a.mjs"]) {
      assert.ok(!outlives(file), file);
    }
    write("README.md");
    readOrigin(root);
    write("agent/new.go");
    assert.throws(() => readOrigin(root), /commit or undo the change to agent\/new\.go/);
  }));
