import assert from "node:assert/strict";
import { pressInBar } from "./rig/bar.mjs";
import { dismissWelcome, startChromium, waitForState } from "./rig/chromium.mjs";
import { joinHeaded } from "./rig/headed.mjs";
import { fixedVideo, startHost } from "./rig/host.mjs";
import { shareMenu } from "./rig/menu.mjs";
import { AT_REST, setRawPad, XINPUT } from "./rig/pad.mjs";
import { outPath } from "./rig/paths.mjs";
import { SCREEN, scenario } from "./rig/scenario.mjs";

const SMALL = fixedVideo(180, 15);
const SIZES = { phone: [360, 740], "phone-wide": [844, 390], desktop: [1280, 720] };

async function screenshotDialog(page, name) {
  for (const [size, [width, height]] of Object.entries(SIZES)) {
    await page.setViewportSize({ width, height });
    await page.screenshot({ path: outPath(`screenshots/${name}-${size}.png`) });
    const fits = await page.locator("dialog[open]").evaluate((dialog) => dialog.scrollWidth <= dialog.clientWidth);
    assert.ok(fits, `the dialog is too wide for a ${size}`);
  }
}

async function reload(page) {
  await page.reload();
  await waitForState(page, "playing");
  await dismissWelcome(page);
}

const RAW_CONTROLS = [
  ...["A,", "B,", "X,", "Y,", "left bumper", "right bumper"].map((prompt, button) => [prompt, { button }]),
  ["left trigger", { axes: { 2: 1 } }],
  ["right trigger", { axes: { 5: 1 } }],
  ["Back", { button: 6 }],
  ["Start", { button: 7 }],
  ["up on", { axes: { 7: -1 } }],
  ["down on", { axes: { 7: 1 } }],
  ["left on", { axes: { 6: -1 } }],
  ["right on", { axes: { 6: 1 } }],
  ["left stick right", { axes: { 0: 1 } }],
  ["left stick up", { axes: { 1: -1 } }],
  ["left stick in", { button: 9 }],
  ["right stick right", { axes: { 3: 1 } }],
  ["right stick up", { axes: { 4: -1 } }],
  ["right stick in", { button: 10 }],
];

scenario("a pad with no standard mapping moves nothing until it is set up, and is remembered", [], async (scope) => {
  const host = await startHost(scope, { flags: SMALL });
  const page = await (await startChromium(scope)).join(host.links.player);
  const click = (name) => page.getByRole("button", { name }).click();
  const waitForPrompt = (text) =>
    page.waitForFunction(
      (text) => document.querySelector("dialog[open] #pad-prompt")?.textContent.includes(text),
      text,
    );

  await setRawPad(page);
  await waitForPrompt("Press A");
  await screenshotDialog(page, "pad-setup");
  await click("Cancel");
  await page.locator("#notice", { hasText: "<b>Raw</b> pad" }).waitFor();
  await pressInBar(page, "Set up pad");
  for (const [prompt, control] of RAW_CONTROLS) {
    await waitForPrompt(prompt);
    await setRawPad(page, control);
    await waitForPrompt("Let go");
    await setRawPad(page);
  }
  await waitForPrompt("Guide");
  await click("Skip");
  await page.locator("#pad-dialog").waitFor({ state: "hidden" });
  assert.deepEqual(host.events({ event: "plug" }), []);

  await setRawPad(page, { button: 0, axes: { 1: -1, 2: 0.2, 3: 0.1, 7: -1 } });
  await host.waitForPad(1, { ...AT_REST, buttons: XINPUT.a | XINPUT.up, ly: 32767, lt: 153, rx: 3277 });
  await setRawPad(page);
  await host.waitForPad(1, AT_REST);

  await reload(page);
  await setRawPad(page, { button: 3, axes: { 5: 1 } });
  await host.waitFor({ event: "pad", ...AT_REST, buttons: XINPUT.y, rt: 255 });
  assert.equal(await page.locator("dialog[open]").count(), 0);
});

scenario("a changed key works the pad, is on screen, and survives a reload", [], async (scope) => {
  const host = await startHost(scope, { flags: SMALL });
  const page = await (await startChromium(scope)).join(host.links.player);
  const click = (name) => page.getByRole("button", { name, exact: true }).click();
  await pressInBar(page, "Change keys");
  await click("A: Space");
  await page.keyboard.press("Tab");
  await page.getByText("The browser needs that key").waitFor();
  await screenshotDialog(page, "keys");
  await page.keyboard.press("KeyZ");
  await click("Done");
  assert.deepEqual(host.events({ event: "pad" }), []);
  await page.keyboard.down("KeyZ");
  await host.waitForPad(1, { buttons: XINPUT.a });
  await page.keyboard.up("KeyZ");
  await host.waitForPad(1, AT_REST);

  await reload(page);
  await page.locator("#keys kbd", { hasText: "Z" }).waitFor();
  for (const key of ["KeyZ", "KeyC"]) await page.keyboard.down(key);
  await host.waitFor({ event: "pad", buttons: XINPUT.a | XINPUT.b });
  await page.keyboard.up("KeyZ");
  await page.keyboard.down("Space");
  await page.keyboard.down("KeyX");
  await host.waitFor({ event: "pad", buttons: XINPUT.b | XINPUT.x });
});

scenario("a locked mouse sends motion, and is freed with the right", [...SCREEN, "setxkbmap"], async (scope) => {
  const { host, menuFor } = await shareMenu(scope);
  const { page, xdotool } = await joinHeaded(scope, host.links.player);
  const waitForLock = (locked) => page.waitForFunction((locked) => !!document.pointerLockElement === locked, locked);
  const menu = menuFor(page);

  await xdotool("mousemove", 400, 350);
  await page.getByRole("button", { name: "Lock the mouse" }).click();
  await waitForLock(true);
  // The first motion takes up the jump that the lock itself may cause, and the click marks its end.
  await xdotool("mousemove_relative", 1, 1, "click", 1);
  await menu.expect("press 1", "release 1");

  for (let step = 0; step < 3; step++) {
    const [x, y] = [50 + 20 * step, 200 - 10 * step];
    await menu.expectMotion([x, y], [x + 20, y - 10], () => xdotool("mousemove_relative", "--", 20, -10));
  }
  await xdotool("mousedown", 3);
  await menu.expect("press 3 110 170");

  const { guest } = await host.waitFor({ event: "join" });
  await host.api("PATCH", `/guests/${guest}`, { rights: ["pad"] });
  await menu.expect("release 3");
  await waitForLock(false);
});
