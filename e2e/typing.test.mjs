import assert from "node:assert/strict";
import { pressInBar } from "./rig/bar.mjs";
import { PHONE, startChromium } from "./rig/chromium.mjs";
import { shareMenu } from "./rig/menu.mjs";
import { AT_REST, setPad, XINPUT } from "./rig/pad.mjs";
import { outPath } from "./rig/paths.mjs";
import { startRelay } from "./rig/relay.mjs";
import { SCREEN, scenario } from "./rig/scenario.mjs";

const SIZES = [
  [1280, 800],
  [390, 844],
  [568, 320],
  [844, 390],
];
const taps = (...symbols) => symbols.flatMap((symbol) => [`down ${symbol}`, `up ${symbol}`]);

async function screenshots(page, name) {
  for (const [width, height] of SIZES) {
    await page.setViewportSize({ width, height });
    await page.screenshot({ path: outPath(`screenshots/${name}-${width}x${height}.png`) });
    assert.ok(await page.locator("dialog[open]").evaluate((dialog) => dialog.scrollWidth <= dialog.clientWidth));
  }
}

scenario("text, keys and pads arrive as the guest made them", [...SCREEN, "setxkbmap"], async (scope) => {
  const { host, menuFor } = await shareMenu(scope, { layout: "fr" });
  const relay = await startRelay(scope, host.links.player);
  const page = await (await startChromium(scope)).join(host.links.player, { device: PHONE, script: relay.script });
  const menu = menuFor(page);
  const click = (name) => page.getByRole("button", { name, exact: true }).click();
  const connected = () => page.waitForFunction(() => window.inputChannel.readyState === "open");

  // The page is told that it is beside the host's own pads, which a logged pad is not.
  await page.evaluate(() => {
    const { parse } = JSON;
    JSON.parse = (text) => parse(text, (_, it) => (it?.type === "status" ? { ...it, beside_pads: true } : it));
  });

  // A text is typed as written on an AZERTY host, and one that is refused stays with the guest.
  await connected();
  await pressInBar(page, "Send text");
  const [field, state] = [page.getByLabel("Text to send"), page.locator("#text-state")];
  await field.fill("aQñ");
  await click("Enter");
  await menu.expect(...taps("a"), "down Shift_L", ...taps("Q"), "up Shift_L", ...taps("ntilde", "Return"));
  await click("Backspace");
  await click("Escape");
  await menu.expect(...taps("BackSpace", "Escape"));
  await host.api("POST", "/freeze");
  await field.fill("<b>later</b>");
  await click("Enter");
  await state.getByText("Not typed: the streamer has paused the controls").waitFor();
  assert.equal(await field.inputValue(), "<b>later</b>");
  await screenshots(page, "send-text");
  await host.api("DELETE", "/freeze");
  await click("Close");

  // Caps Lock is the guest's, and each repeat is one of the guest's.
  await menu.repeatKeys();
  await page.evaluate(() => {
    const send = (type, more) => dispatchEvent(new KeyboardEvent(type, { code: "KeyE", ...more }));
    for (const repeat of [false, true, true]) send("keydown", { repeat, modifierCapsLock: true });
    send("keyup");
  });
  await menu.expect("down E", "down E", "down E", "up E");

  // Closing the tab in mid-game is asked about.
  const closesAtOnce = await page.evaluate(() => {
    dispatchEvent(new KeyboardEvent("keydown", { code: "ControlLeft" }));
    const closes = dispatchEvent(new Event("beforeunload", { cancelable: true }));
    dispatchEvent(new KeyboardEvent("keyup", { code: "ControlLeft" }));
    return closes;
  });
  assert.equal(closesAtOnce, false);
  await menu.expect(...taps("Control_L"));

  // An Xbox pad plays once the host has found it real. Its copy takes no seat.
  await page.evaluate(() => {
    const listed = navigator.getGamepads;
    navigator.getGamepads = () => listed().flatMap((pad) => (pad ? [pad, { ...pad, index: 1 }] : []));
  });
  await setPad(page, { a: 1 });
  await host.waitForPad(1, { buttons: XINPUT.a });

  // Without the focus, keys are released and a pad plays on.
  await page.keyboard.down("KeyD");
  await menu.lastSaw("down d");
  await page.evaluate(() => dispatchEvent(new Event("blur")));
  await menu.lastSaw("up d");
  await page.keyboard.up("KeyD");
  await setPad(page, { rt: 1 });
  await host.waitForPad(1, { rt: 255 });

  // What is held through a drop acts again.
  await page.keyboard.down("KeyD");
  await menu.lastSaw("down d");
  relay.loss = 1;
  await menu.lastSaw("up d");
  await host.waitForPad(1, AT_REST);
  await page.locator("#notice", { hasText: "Reconnecting" }).waitFor();
  relay.loss = 0;
  await menu.lastSaw("down d");
  await host.waitForPad(1, { rt: 255 });
  await page.keyboard.up("KeyD");

  // A pad that the browser calls standard can be set up too.
  await setPad(page);
  await pressInBar(page, "Set up pad");
  const prompt = (text) => page.locator("#pad-prompt", { hasText: text }).waitFor();
  await prompt("Press A");
  await screenshots(page, "pad-choice");
  await setPad(page, { y: 1 });
  await prompt("Let go");
  await setPad(page);
  await prompt("Press B");
  await page.locator("#pad-skip").evaluate((skip) => Array.from({ length: 20 }, () => skip.click()));
  await page.locator("#pad-dialog").waitFor({ state: "hidden" });
  await setPad(page, { y: 1 });
  await host.waitForPad(1, { buttons: XINPUT.a });
  assert.equal(host.events({ event: "plug" }).length, 1);
});
