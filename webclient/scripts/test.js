// Node 18 cannot load TypeScript, so each test is bundled with its sources first.
import { spawnSync } from "node:child_process";
import { mkdtemp, readdir, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const testDir = fileURLToPath(new URL("../test", import.meta.url));
const tests = (await readdir(testDir)).filter((name) => name.endsWith(".test.js"));
const outdir = await mkdtemp(join(tmpdir(), "passpad-webclient-"));
try {
  await build({
    entryPoints: tests.map((name) => join(testDir, name)),
    outdir,
    bundle: true,
    platform: "node",
    sourcemap: "inline",
    banner: { js: `globalThis.crypto ??= require("node:crypto").webcrypto;` }, // a global only from Node 19
  });
  const args = ["--enable-source-maps", "--test", ...tests.map((name) => join(outdir, name))];
  process.exitCode = spawnSync(process.execPath, args, { stdio: "inherit", cwd: join(testDir, "..") }).status ?? 1;
} finally {
  await rm(outdir, { recursive: true });
}
