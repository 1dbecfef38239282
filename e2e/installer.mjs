// The Windows installer, under Wine. `make test-windows` runs this.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { cpSync, existsSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { userInfo } from "node:os";
import { join } from "node:path";
import { startChromium } from "./rig/chromium.mjs";
import { fixedVideo, startHost } from "./rig/host.mjs";
import { ROOT } from "./rig/paths.mjs";
import { waitForMotion } from "./rig/pixels.mjs";
import { run } from "./rig/process.mjs";
import { scenario } from "./rig/scenario.mjs";
import { eventually } from "./rig/wait.mjs";
import { EXE, startWine, WINE, windowsPath } from "./rig/wine.mjs";

const FOLDER = "C:\\Program Files\\passpad";
const UNINSTALL_KEY = "HKLM\\Software\\Microsoft\\Windows\\CurrentVersion\\Uninstall\\passpad";

/** The stand-in takes the place of netsh, and of ViGEmBus's setup, which is served from loopback as `served.bytes`. */
async function buildInstaller(scope) {
  const [work, files] = [scope.folder(), scope.folder()];
  const [standIn, installer] = [join(work, "stand-in.exe"), join(work, "passpad-setup.exe")];
  await run("x86_64-w64-mingw32-gcc", ["-O2", "-o", standIn, join(ROOT, "e2e/rig/recorder.c")]);
  const served = { bytes: readFileSync(standIn), requests: 0 };
  const server = createServer((_, reply) => {
    served.requests++;
    reply.end(served.bytes);
  }).listen(0, "127.0.0.1");
  scope.defer(() => server.close());
  await once(server, "listening");

  cpSync(EXE, join(files, "passpad.exe"));
  for (const name of ["README.md", "CHANGELOG.md", "LICENSE", "docs"]) {
    cpSync(join(ROOT, name), join(files, name), { recursive: true });
  }
  cpSync(join(ROOT, "LICENSE"), join(files, "licences/go"));
  const hash = createHash("sha256").update(served.bytes).digest("hex");
  await run(join(ROOT, "scripts/installer"), [
    ...[files, installer, "1.2.3", "-XSetCompress off", `-DNETSH=${windowsPath(standIn)}`],
    `-DPAD_DRIVER_OPTIONS=--url http://127.0.0.1:${server.address().port}/ --sha256 ${hash}`,
  ]);
  return { installer: windowsPath(installer), served };
}

scenario(
  "the installer's program streams, and uninstalling leaves only its state",
  [...WINE, "makensis"],
  async (scope) => {
    const [wine, browser, { installer, served }] = await Promise.all([
      startWine(scope),
      startChromium(scope),
      buildInstaller(scope),
    ]);
    const log = join(wine.drive, "ran.txt");
    /** Runs a program, and returns its status and the arguments of what it ran. */
    async function runs(...command) {
      rmSync(log, { force: true });
      const { status } = await wine.run(...command);
      const lines = existsSync(log) ? readFileSync(log, "utf8").trim().split("\n") : [];
      return [status, ...lines.map((line) => line.replace(/^("[^"]*"|\S+) +/, ""))];
    }
    const named = async () =>
      (await run("find", [wine.drive, "-name", "passpad*", "-prune", "-printf", "%P\\n"])).trim().split("\n");
    const [removeRule, addRule] = ["delete rule name=all", "add rule name=passpad dir=in action=allow"].map(
      (change) => `advfirewall firewall ${change} program="${FOLDER}\\passpad.exe"`,
    );

    assert.deepEqual(await runs(installer, "/S"), [0, removeRule, addRule]);
    assert.equal(served.requests, 0, "the driver was fetched unasked");
    assert.deepEqual(await runs(installer, "/S", "/VIGEMBUS"), [0, removeRule, addRule, "/exenoui /qn /norestart"]);
    served.bytes = Buffer.concat([served.bytes, Buffer.from("altered")]);
    assert.deepEqual(await runs(installer, "/S", "/VIGEMBUS"), [3, removeRule, addRule]);
    assert.match((await named()).join("\n"), /Start Menu.Programs.passpad\.lnk$/m);
    assert.match((await wine.run("reg", "query", UNINSTALL_KEY)).stdout, /DisplayVersion +REG_SZ +1\.2\.3/);

    const state = `users/${userInfo().username}/AppData/Local/passpad`;
    const machine = { start: (scope, _, args) => wine.start(scope, `${FOLDER}\\passpad.exe`, args) };
    const host = await startHost(scope, { machine, state: join(wine.drive, state), flags: fixedVideo(270, 15) });
    await waitForMotion(await browser.join(host.links.player));
    await host.stop("SIGINT");

    // As Windows' settings run it: it copies itself elsewhere, and goes on from there.
    rmSync(log);
    await wine.run(`${FOLDER}\\uninstall.exe`, "/S");
    await eventually(async () => assert.notEqual((await wine.run("reg", "query", UNINSTALL_KEY)).status, 0));
    assert.deepEqual(await named(), [state]);
    assert.ok(readFileSync(log, "utf8").includes(removeRule));
  },
);
