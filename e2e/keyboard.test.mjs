import assert from "node:assert/strict";
import { startChromium } from "./rig/chromium.mjs";
import { joinHeaded, KEY } from "./rig/headed.mjs";
import { startHost } from "./rig/host.mjs";
import { inputLog } from "./rig/input-log.mjs";
import { shareMenu } from "./rig/menu.mjs";
import { AT_REST, setPad, XINPUT } from "./rig/pad.mjs";
import { run } from "./rig/process.mjs";
import { startRelay } from "./rig/relay.mjs";
import { SCREEN, scenario } from "./rig/scenario.mjs";
import { startScreen } from "./rig/screen.mjs";

const HEADED = [...SCREEN, "setxkbmap"];

async function shareProbe(scope, flags) {
  const screen = await startScreen(scope, 320, 240);
  const probe = await screen.startProbe(20);
  const host = await startHost(scope, { screen, flags });
  /** A key of our own marks the end, and shows that the probe would have heard the guest's. */
  async function expectNoMore(log) {
    await run("xdotool", ["key", String(KEY.z)], { env: screen.env });
    await log.expect(`down ${KEY.z}`, `up ${KEY.z}`);
  }
  return { probe, host, expectNoMore, browser: await startChromium(scope) };
}

scenario("by default keys work the pad and never reach the desktop", SCREEN, async (scope) => {
  const { probe, host, browser, expectNoMore } = await shareProbe(scope, []);
  const page = await browser.join(host.links.player);
  await page.keyboard.down("KeyW");
  await host.waitForPad(1, { ly: 32767 });
  await page.keyboard.up("KeyW");
  await host.waitForPad(1, { ly: 0 });
  await expectNoMore(inputLog(probe.lines, page));
});

scenario("--allow keyboard passes a player's keys alone, and Ctrl-C releases a held one", SCREEN, async (scope) => {
  const { probe, host, browser, expectNoMore } = await shareProbe(scope, ["--allow", "pad,keyboard"]);
  const viewer = await browser.join(host.links.viewer);
  await viewer.keyboard.down("KeyQ");
  const player = await browser.join(host.links.player);
  const log = inputLog(probe.lines, player);
  await player.keyboard.press("KeyE");
  await log.expect(`down ${KEY.e}`, `up ${KEY.e}`);
  await player.keyboard.down("KeyW");
  await log.expect(`down ${KEY.w}`);

  assert.equal(await host.stop("SIGINT"), 0);
  await log.expect(`up ${KEY.w}`);
  await expectNoMore(log);
});

scenario("a lost link releases a key, a button and the pad, and its return presses nothing", SCREEN, async (scope) => {
  const { host, menuFor } = await shareMenu(scope);
  const relay = await startRelay(scope, host.links.player);
  const page = await (await startChromium(scope)).join(host.links.player, { script: relay.script });
  const menu = menuFor(page);
  await setPad(page, { a: 1 });
  await host.waitForPad(1, { buttons: XINPUT.a });
  await page.mouse.move(320, 200);
  await page.mouse.down();
  await page.keyboard.down("KeyW");
  await menu.expectInAnyOrder("down w", "press 1");

  relay.loss = 1;
  await menu.expectInAnyOrder("up w", "release 1");
  await host.waitForPad(1, AT_REST);
  menu.startOver();
  const padsBefore = host.events({ event: "pad" }).length;
  await page.keyboard.up("KeyW");
  await page.mouse.up();
  await setPad(page);

  relay.loss = 0;
  await setPad(page, { b: 1 });
  await host.waitForPad(1, { buttons: XINPUT.b });
  await menu.expectNoMore();
  // If the loss outlasted a dropout, the page rebuilds its connection, and B is let go meanwhile.
  const seen = host.events({ event: "pad" }).map(({ buttons }) => buttons);
  assert.deepEqual([...new Set(seen.slice(padsBefore).filter(Boolean))], [XINPUT.b]);
});

scenario("switching tabs releases Alt, W and the pad, and the next key is plain", HEADED, async (scope) => {
  const { host, menuFor } = await shareMenu(scope);
  const { page, xdotool, openTab, switchTo } = await joinHeaded(scope, host.links.player);
  const menu = menuFor(page);
  await setPad(page, { a: 1 });
  await host.waitForPad(1, { buttons: XINPUT.a });
  await xdotool("keydown", KEY.leftAlt, "keydown", KEY.w);
  await menu.expect("down Alt_L", "down w");

  await switchTo(await openTab());
  await menu.expectInAnyOrder("up Alt_L", "up w");
  await host.waitForPad(1, AT_REST);
  await xdotool("keyup", KEY.w, "keyup", KEY.leftAlt);

  await switchTo(page);
  await xdotool("key", KEY.e);
  await menu.expect("down e", "up e");
  await menu.expectNoMore();
});

scenario("with German keyboards at both ends, z, y, ö and @ arrive as typed", HEADED, async (scope) => {
  const { host, menuFor } = await shareMenu(scope, { layout: "de" });
  const { page, xdotool } = await joinHeaded(scope, host.links.player, "de");
  const menu = menuFor(page);
  for (const [key, symbol] of [
    [KEY.y, "z"],
    [KEY.z, "y"],
    [KEY.semicolon, "odiaeresis"],
  ]) {
    await xdotool("key", key);
    await menu.expect(`down ${symbol}`, `up ${symbol}`);
  }
  await xdotool("keydown", KEY.rightAlt, "key", KEY.q);
  await menu.expect("down ISO_Level3_Shift", "down at", "up at");
  await xdotool("keyup", KEY.rightAlt);
  await menu.expect("up ISO_Level3_Shift");
});

scenario("an AZERTY guest's key in W's place walks forward, as a key and as the pad", HEADED, async (scope) => {
  const { host, menuFor } = await shareMenu(scope, { layout: "us" });
  const { page, xdotool } = await joinHeaded(scope, host.links.player, "fr");
  const menu = menuFor(page);
  await page.evaluate(() => addEventListener("keydown", ({ key }) => Object.assign(window, { typed: key }), true));
  await xdotool("key", KEY.w);
  await menu.expect("down w", "up w");
  assert.equal(await page.evaluate(() => window.typed), "z");

  const { guest } = await host.waitFor({ event: "join" });
  await host.api("PATCH", `/guests/${guest}`, { rights: ["pad"] });
  await page.locator("#keys-button:not([hidden])").waitFor({ state: "attached" }); // the page knows its new rights
  await xdotool("keydown", KEY.w);
  await host.waitForPad(1, { ...AT_REST, ly: 32767 });
  await menu.expectNoMore();
});
