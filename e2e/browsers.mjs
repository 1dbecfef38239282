// The player's page in Firefox and WebKitGTK, on a network with no way out. `make test-browsers` runs this.
import assert from "node:assert/strict";
import { startAudio } from "./rig/audio.mjs";
import { RECORD_PEERS } from "./rig/chromium.mjs";
import { openWithFakeWebRTC } from "./rig/fake-webrtc.mjs";
import { startFirefox } from "./rig/firefox.mjs";
import { fixedVideo, startHost } from "./rig/host.mjs";
import { shareMenu } from "./rig/menu.mjs";
import { startInternet } from "./rig/nat.mjs";
import { AT_REST, installFakePad, setPad, XINPUT } from "./rig/pad.mjs";
import { outPath } from "./rig/paths.mjs";
import { lattice, videoSize, waitForColours, waitForMotion } from "./rig/pixels.mjs";
import { run } from "./rig/process.mjs";
import { isStereo, listen, STEREO } from "./rig/samples.mjs";
import { AUDIO, NAT, SCREEN, scenario } from "./rig/scenario.mjs";
import { startScreen } from "./rig/screen.mjs";
import { eventually } from "./rig/wait.mjs";
import { isPlaying } from "./rig/webdriver.mjs";
import { startWebKit } from "./rig/webkit.mjs";

const FIREFOX = [...NAT, ...SCREEN, "firefox"];
const WEBKIT = [...NAT, ...SCREEN, "WebKitWebDriver"];
const SIZES = {
  desktop: { width: 1280, height: 720 },
  phone: { width: 844, height: 390 },
  upright: { width: 390, height: 780 },
};
const COARSE_POINTER = 1;
const FIREFOX_PHONE = {
  "dom.w3c_touch_events.enabled": 1,
  "ui.primaryPointerCapabilities": COARSE_POINTER,
  "ui.allPointerCapabilities": COARSE_POINTER,
};

/** A host, and a guest's machine on the same network with a display of its own. */
async function startRoom(scope, options = {}) {
  const internet = await startInternet(scope);
  // The address is public and the link is plain HTTP, so guests would otherwise wait to be admitted.
  const flags = [...(options.flags ?? fixedVideo(360, 15)), "--admit", "auto"];
  const host = await startHost(scope, { ...options, flags, machine: await internet.addServer(), address: "" });
  return { host, machine: await internet.addServer(), display: await startScreen(scope, 1400, 1000) };
}

async function joinInFirefox(scope, { speakers, preferences, ...hostOptions } = {}) {
  const { host, machine, display } = await startRoom(scope, hostOptions);
  const page = await startFirefox(scope, machine, { screen: display, speakers, preferences });
  await page.goto(host.links.player);
  return { host, page, display };
}

/** Keeps a screenshot, once no part of the page sticks out of the window or out of its dialog. */
async function screenshotDialog(page, name) {
  const faults = () =>
    [...document.querySelectorAll("dialog[open], #curtain > *, #bar button, #badge, #stats, #keys, [data-control]")]
      .filter((part) => part.checkVisibility())
      .filter((part) => {
        const { left, top, right, bottom } = part.getBoundingClientRect();
        const spills = part.matches("dialog") && part.scrollWidth > part.clientWidth;
        return spills || left < 0 || top < 0 || right > innerWidth || bottom > innerHeight;
      })
      .map((part) => part.id || part.outerHTML.slice(0, 80));
  await eventually(async () => assert.deepEqual(await page.evaluate(faults), [], name));
  await page.screenshot({ path: outPath(`browsers/${name}.png`) });
}

/** Clicks one of the bar's buttons, which may be under More. */
async function clickInBar(page, selector) {
  if (await page.evaluate((selector) => !!document.querySelector(`#menu ${selector}`), selector)) {
    await page.click("#more-button");
  }
  await page.click(selector);
}

async function tourDialogs(page, name, dialogs) {
  for (const dialog of dialogs) {
    await clickInBar(page, `#${dialog}-button`);
    await page.centreOf("dialog[open]");
    await screenshotDialog(page, `${name}-${dialog}`);
    const height = await page.evaluate(() => document.querySelector("dialog[open] .actions button").offsetHeight);
    assert.ok(height < 50, `the ${dialog} dialog is stretched: its last row is ${height} px high`);
    await page.click("dialog[open] .actions :last-child");
    await eventually(async () => assert.ok(await page.evaluate(() => !document.querySelector("dialog[open]"))));
  }
}

scenario(
  "Firefox shows true colours at each size of the screen, and stereo after a click",
  [...FIREFOX, ...AUDIO],
  async (scope) => {
    const [screen, audio, speakers] = [
      await startScreen(scope, 1280, 720),
      await startAudio(scope),
      await startAudio(scope),
    ];
    audio.play(STEREO);
    const { page } = await joinInFirefox(scope, { screen, audio, speakers, flags: fixedVideo(720, 15) });
    await isPlaying(page);
    const bars = [
      [255, 0, 0],
      [0, 255, 0],
      [0, 0, 255],
      [16, 16, 16],
      [235, 235, 235],
    ];
    for (const size of [
      [1280, 720],
      [640, 480],
    ]) {
      const barAt = (x) => bars[Math.floor((x * bars.length) / size[0])];
      await screen.resize(...size);
      await screen.paint(barAt);
      await eventually(async () => assert.deepEqual(await videoSize(page), size));
      await waitForColours(page, lattice([0, 0, ...size], bars.length, 2), barAt, 4);
    }
    await page.click("#sound-button");
    await listen(speakers, isStereo);
  },
);

scenario(
  "Firefox plays by keys and pad, shows dialogs and stats, and keeps its seat over a reload",
  FIREFOX,
  async (scope) => {
    const { host, page } = await joinInFirefox(scope);
    await page.setViewportSize(SIZES.desktop);
    await isPlaying(page);
    await waitForMotion(page);
    for (const key of "d ") await page.keyboard.down(key);
    await host.waitForPad(1, { ...AT_REST, buttons: XINPUT.a, lx: 32767 });
    for (const key of "d ") await page.keyboard.up(key);
    await host.waitForPad(1, AT_REST);

    await clickInBar(page, "#stats-button");
    await page.waitForText(
      "#stats",
      /Delay\s+(≥ )?\d+ ms\s+Round trip\s+\d+ ms\s+Frame rate\s+[1-9]\d* fps\s+Size\s+640×360/,
    );
    await screenshotDialog(page, "firefox-desktop");
    await tourDialogs(page, "firefox-desktop", ["room", "touch", "keys", "saver"]);
    await host.api("POST", "/seats/1/buzz", { strong: 1, weak: 0, ms: 60_000 });
    await eventually(async () => assert.ok(await page.evaluate(() => !document.querySelector(".rumble-glow").hidden)));

    await page.reload();
    await isPlaying(page);
    await page.evaluate(installFakePad);
    await setPad(page, { b: 1 });
    await host.waitForPad(1, { buttons: XINPUT.b });
    assert.deepEqual(
      ["join", "plug", "leave"].map((event) => host.events({ event }).length),
      [1, 1, 0],
    );
  },
);

scenario("Firefox passes on real keys, clicks and the wheel, and locks the mouse", FIREFOX, async (scope) => {
  const internet = await startInternet(scope);
  const place = { machine: await internet.addServer(), address: "", flags: ["--admit", "auto"] };
  const { host, menuFor, screen } = await shareMenu(scope, place);
  const display = await startScreen(scope, 800, 600);
  const xdotool = (...words) => run("xdotool", words.map(String), { env: display.env });
  const page = await startFirefox(scope, await internet.addServer(), { screen: display, script: RECORD_PEERS });
  const menu = menuFor(page);
  await page.setViewportSize({ width: 640, height: 480 });
  await page.goto(host.links.player);
  await isPlaying(page);
  await xdotool("search", "--onlyvisible", "--class", "firefox", "windowfocus");
  const [left, top] = await page.evaluate(() => [mozInnerScreenX, mozInnerScreenY]);

  await xdotool("mousemove", left + 200, top + 300, "click", 1);
  await menu.expect("press 1 100 150", "release 1 100 150");
  // Firefox keeps 8 and 9, Back and Forward, to itself.
  for (const button of [2, 3, 4, 5, 6, 7]) {
    await xdotool("click", button);
    await menu.expect(`press ${button}`, `release ${button}`);
  }
  for (const key of ["w", "slash", "Tab", "Alt_L", "Escape"]) {
    await xdotool("key", key);
    await menu.expect(`down ${key}`, `up ${key}`);
  }

  const lock = await page.centreOf("#lock-button");
  await xdotool("mousemove", left + lock.x, top + lock.y, "click", 1);
  await eventually(async () => assert.ok(await page.evaluate(() => !!document.pointerLockElement)));
  await xdotool("mousemove_relative", 1, 1, "click", 1);
  await menu.expect("press 1", "release 1");
  await screen.pointAt(50, 200);
  await xdotool("mousemove_relative", "--", 20, -10);
  await eventually(async () =>
    assert.match(await run("xdotool", ["getmouselocation"], { env: screen.env }), /^x:70 y:190 /),
  );
});

scenario("Firefox's touch pad fits a phone both ways up, and works", FIREFOX, async (scope) => {
  const { host, page } = await joinInFirefox(scope, { preferences: FIREFOX_PHONE });
  await isPlaying(page);
  for (const size of ["phone", "upright"]) {
    await page.setViewportSize(SIZES[size]);
    await page.finger.down("[data-control=x]");
    await host.waitForPad(1, { buttons: XINPUT.x });
    await screenshotDialog(page, `firefox-${size}`);
    await page.finger.up();
    const stick = await page.centreOf("[data-control=left-stick]");
    await page.finger.down("[data-control=left-stick]");
    await page.finger.move({ ...stick, y: stick.y - 70 });
    await host.waitForPad(1, { ...AT_REST, ly: 32767 });
    await page.finger.up();
    await host.waitForPad(1, AT_REST);
    await tourDialogs(page, `firefox-${size}`, ["room", "touch", "saver"]);
  }
});

scenario(
  "Firefox plays through loss, and has its seat back after a blackout and a new address",
  FIREFOX,
  async (scope) => {
    const internet = await startInternet(scope);
    const [server, router] = [await internet.addServer(), await internet.addRouter()];
    const machine = await router.addDistantMachine({ delay: 20 });
    const flags = [...fixedVideo(180, 30), "--admit", "auto"];
    const host = await startHost(scope, { machine: server, address: "", flags });
    const page = await startFirefox(scope, machine);
    await page.goto(host.links.player);
    await isPlaying(page);
    await machine.set({ loss: 3 });
    await clickInBar(page, "#stats-button");
    await page.waitForText("#stats", /Loss\s+[1-9]/);
    await waitForMotion(page);
    await page.keyboard.down("x");
    await host.waitForPad(1, { buttons: XINPUT.x });

    await machine.set({ down: 1 });
    await host.waitForPad(1, AT_REST);
    await page.waitForText("#notice", /Reconnecting/);
    await page.keyboard.up("x");
    await router.renumber();
    await machine.set({ down: 0 });
    await isPlaying(page);
    await waitForMotion(page);
    await page.keyboard.down("c");
    await host.waitForPad(1, { buttons: XINPUT.b });
    assert.deepEqual(host.events({ event: "leave" }), []);
  },
);

scenario("Firefox whose H.264 decoder cannot start moves to another codec", FIREFOX, async (scope) => {
  // That leaves it the plug-in's decoder, and the plug-in is only a manifest.
  const preferences = { "media.navigator.mediadatadecoder_h264_enabled": false };
  const flags = [...fixedVideo(360, 15), "--preset", "ultrafast"];
  const { page } = await joinInFirefox(scope, { preferences, flags });
  await waitForMotion(page);
  await clickInBar(page, "#stats-button");
  await page.waitForText("#stats", /Codec\s+(VP9|AV1)/);
});

scenario("WebKitGTK, which is built without WebRTC, is told so and never joins", WEBKIT, async (scope) => {
  const { host, machine, display } = await startRoom(scope);
  const page = await startWebKit(scope, machine, display);
  await page.goto(host.links.player);
  await page.waitForText("#reason", /WebRTC is missing.*another browser/);
  for (const [name, size] of Object.entries(SIZES)) {
    await page.setViewportSize(size);
    await screenshotDialog(page, `webkit-${name}-no-webrtc`);
  }
  assert.deepEqual(host.events({ event: "join" }), []);
});

/** Waits for the last pad packet that the stand-in got to hold these buttons. */
const sendsButtons = (page, buttons) =>
  eventually(async () => {
    const packet = Buffer.from(await page.evaluate(() => window.sent.findLast((bytes) => bytes[6] === 1)));
    assert.equal(packet.readUInt16LE(7), buttons);
  });

scenario("with a stand-in for WebRTC, WebKitGTK's keys, dialogs and touch pad work", WEBKIT, async (scope) => {
  const { host, machine, display } = await startRoom(scope);
  const page = await startWebKit(scope, machine, display);
  await page.setViewportSize(SIZES.desktop);
  await openWithFakeWebRTC(page, host.links.player);
  await isPlaying(page);
  await screenshotDialog(page, "webkit-desktop");
  await tourDialogs(page, "webkit-desktop", ["room", "touch", "keys", "saver"]);
  // A button that had kept the focus would swallow this key.
  await page.keyboard.down(" ");
  await sendsButtons(page, XINPUT.a);
  await page.keyboard.up(" ");
  await sendsButtons(page, 0);

  for (const size of ["phone", "upright"]) {
    await page.setViewportSize(SIZES[size]);
    await openWithFakeWebRTC(page, host.links.player, { touchScreen: true });
    await isPlaying(page);
    await page.mouse.down("[data-control=b]");
    await sendsButtons(page, XINPUT.b);
    await screenshotDialog(page, `webkit-${size}`);
    await page.mouse.up();
    await sendsButtons(page, 0);
    await tourDialogs(page, `webkit-${size}`, ["room", "touch", "saver"]);
  }
});
