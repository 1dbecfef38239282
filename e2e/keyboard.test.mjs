import assert from "node:assert/strict";
import { startChromium } from "./rig/chromium.mjs";
import { startHost } from "./rig/host.mjs";
import { run } from "./rig/process.mjs";
import { SCREEN, scenario } from "./rig/scenario.mjs";
import { startScreen } from "./rig/screen.mjs";
import { eventually } from "./rig/wait.mjs";

const KEYCODE = { w: 25, e: 26, q: 24 };

async function shareProbe(scope, flags) {
  const screen = await startScreen(scope, 320, 240);
  const probe = await screen.startProbe(20);
  const host = await startHost(scope, { screen, flags });
  const waitForKeys = (...keys) => eventually(() => assert.deepEqual(probe.lines(), keys));
  return { screen, host, waitForKeys, browser: await startChromium(scope) };
}

scenario("by default keys work the pad and never reach the desktop", SCREEN, async (scope) => {
  const { screen, host, browser, waitForKeys } = await shareProbe(scope, []);
  const page = await browser.join(host.links.player);
  await page.keyboard.down("KeyW");
  await host.waitForPad(1, { ly: 32767 });
  await page.keyboard.up("KeyW");
  await host.waitForPad(1, { ly: 0 });

  // A key of our own marks the end, and shows that the probe would have heard the guest's.
  await run("xdotool", ["key", "q"], { env: screen.env });
  await waitForKeys(`down ${KEYCODE.q}`, `up ${KEYCODE.q}`);
});

scenario("--allow keyboard passes a player's keys alone, and Ctrl-C releases a held one", SCREEN, async (scope) => {
  const { host, browser, waitForKeys } = await shareProbe(scope, ["--allow", "pad,keyboard"]);
  const viewer = await browser.join(host.links.viewer);
  await viewer.keyboard.down("KeyQ");
  const player = await browser.join(host.links.player);
  await player.keyboard.press("KeyE");
  const tap = [`down ${KEYCODE.e}`, `up ${KEYCODE.e}`];
  await waitForKeys(...tap);
  await player.keyboard.down("KeyW");
  await waitForKeys(...tap, `down ${KEYCODE.w}`);

  assert.equal(await host.stop("SIGINT"), 0);
  await waitForKeys(...tap, `down ${KEYCODE.w}`, `up ${KEYCODE.w}`);
});
