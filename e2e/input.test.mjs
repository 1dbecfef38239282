import assert from "node:assert/strict";
import { peerCount, startChromium } from "./rig/chromium.mjs";
import { fixedVideo, startHost } from "./rig/host.mjs";
import { MENU_COLOUR, shareMenu } from "./rig/menu.mjs";
import { AT_REST, setPad, tapPad, XINPUT } from "./rig/pad.mjs";
import { distance, pointsUnlike, waitForColours } from "./rig/pixels.mjs";
import { padTimeouts, waitForButtons } from "./rig/presses.mjs";
import { startRelay } from "./rig/relay.mjs";
import { SCREEN, scenario } from "./rig/scenario.mjs";
import { eventually } from "./rig/wait.mjs";

const SMALL = fixedVideo(180, 15);

/** Taps between two looks at the host: as many as one packet's history holds, so that a busy host loses none. */
const BURST = 4;

for (const { taps, loss, upMs } of [
  { taps: 200, loss: 0.1, upMs: 50 },
  { taps: 50, loss: 0.05, upMs: 100 },
]) {
  scenario(`${taps} taps of 5 ms across ${100 * loss}% loss are ${taps} presses`, [], async (scope) => {
    const host = await startHost(scope, { flags: SMALL });
    const relay = await startRelay(scope, host.links.player);
    const page = await (await startChromium(scope)).join(host.links.player, { script: relay.script });
    await setPad(page, { lx: 1 });
    await host.waitForPad(1, { lx: 32767 });
    await setPad(page);
    await host.waitForPad(1, AT_REST);
    const before = host.events({ event: "pad" }).length;
    const presses = (count) => Array(count).fill([XINPUT.a, 0]).flat();

    Object.assign(relay, { loss, delayMs: 20 });
    for (let made = 0; made < taps; ) {
      const times = Math.min(BURST, taps - made);
      await tapPad(page, { a: 1 }, { times, downMs: 5, upMs });
      made += times;
      await waitForButtons(host, 1, presses(made), before);
    }
    await host.waitForPad(1, AT_REST);
    assert.ok(relay.lostFromGuest >= taps * loss, `the link lost only ${relay.lostFromGuest} packets`);

    // Another button marks the end, so a late double of the last tap would show.
    await setPad(page, { b: 1 });
    await waitForButtons(host, 1, [...presses(taps), XINPUT.b], before);
  });
}

scenario("a stick has no hidden dead zone", [], async (scope) => {
  const host = await startHost(scope, { flags: SMALL });
  const page = await (await startChromium(scope)).join(host.links.player);
  for (const [lx, wanted] of [
    [0.01, 328],
    [0.03, 983],
    [0.1, 3277],
    [1, 32767],
    [-1, -32768],
    [0, 0],
  ]) {
    await setPad(page, { lx });
    await host.waitForPad(1, { ...AT_REST, lx: wanted });
  }
});

async function joinMenu(scope, { viewport = { width: 640, height: 480 }, ...options } = {}) {
  const shared = await shareMenu(scope, options);
  const page = await (await startChromium(scope)).join(shared.host.links.player, { device: { viewport } });
  await waitForColours(page, [[8, 8]], () => MENU_COLOUR, 24); // the placeholder may come first, in another shape
  return { host: shared.host, menu: shared.menuFor(page), page };
}

for (const [width, height, maxHeight] of [
  [1728, 1117, 720],
  [1366, 768, 768],
  [801, 601, 601],
]) {
  scenario(`corner clicks land in the corners of ${width}x${height}, bars or none`, SCREEN, async (scope) => {
    const { page, menu } = await joinMenu(scope, { size: [width, height], maxHeight });
    for (const viewport of [
      { width, height },
      { width: 1200, height: 400 },
      { width: 600, height: 900 },
    ]) {
      await page.setViewportSize(viewport);
      const scale = Math.min(viewport.width / width, viewport.height / height);
      const [left, top] = [(viewport.width - width * scale) / 2, (viewport.height - height * scale) / 2];
      // The video may lose a row or a column, and a page pixel may span several of the screen's.
      const slack = 1 + Math.ceil(1 / scale);
      const inset = Math.ceil(1 / scale);
      const corners = [inset, width - 1 - inset].flatMap((x) => [inset, height - 1 - inset].map((y) => [x, y]));
      for (const [x, y] of [...corners, [width >> 2, height >> 1]]) {
        await page.mouse.click(left + (x + 0.5) * scale, top + (y + 0.5) * scale);
        const where = `a click for ${x},${y} on a page of ${viewport.width}x${viewport.height}`;
        await menu.expect("press 1", "release 1").catch((cause) => assert.fail(`${where}: ${cause.message}`));
        for (const line of menu.lines().slice(-2)) {
          const [atX, atY] = line.split(" ").slice(2);
          assert.ok(Math.abs(atX - x) <= slack && Math.abs(atY - y) <= slack, `${where} was ${line}`);
        }
      }
    }
  });
}

scenario("every mouse button arrives, and the wheel in each direction", SCREEN, async (scope) => {
  const { page, menu } = await joinMenu(scope);
  const at = { x: 320, y: 240 };
  await page.mouse.move(at.x, at.y);
  const devtools = await page.context().newCDPSession(page);
  const mouse = (type, more) => devtools.send("Input.dispatchMouseEvent", { type, ...at, ...more });
  const clicks = (button, times = 1) => Array(times).fill([`press ${button}`, `release ${button}`]);

  for (const [button, number] of Object.entries({ left: 1, middle: 2, right: 3, back: 8, forward: 9 })) {
    await mouse("mousePressed", { button, clickCount: 1 });
    await menu.expect(`press ${number}`);
    await mouse("mouseReleased", { button, clickCount: 1 });
    await menu.expect(`release ${number}`);
  }

  await page.mouse.down({ button: "right" });
  await page.mouse.click(at.x, at.y);
  await menu.expect("press 3", "press 1", "release 1");
  await page.mouse.up({ button: "right" });
  await menu.expect("release 3");

  // X has a button for each way that the wheel turns.
  for (const [right, down, number] of [
    [0, -1, 4],
    [0, 1, 5],
    [-1, 0, 6],
    [1, 0, 7],
  ]) {
    for (let notch = 0; notch < 3; notch++) await page.mouse.wheel(120 * right, 120 * down);
    await menu.expect(...clicks(number, 3).flat());
  }
  await menu.expectNoMore();
});

scenario("a guest sees exactly one cursor, where clicks land, until the game hides it", SCREEN, async (scope) => {
  const { host, page, menu } = await joinMenu(scope, { size: [640, 480] });

  /** How many cursors are in view: the video's, and the browser's own. */
  async function cursorsAt(x, y) {
    const marks = await pointsUnlike(page, MENU_COLOUR, 60);
    const strays = marks.filter((mark) => distance(mark, [x + 4, y + 8]) > 12);
    assert.deepEqual(strays, [], `the picture has a cursor away from ${x},${y}`);
    const style = await page.evaluate(([x, y]) => getComputedStyle(document.elementFromPoint(x, y)).cursor, [x, y]);
    return Number(marks.length > 0) + Number(style !== "none");
  }
  const waitForCursors = (count, x, y) => eventually(async () => assert.equal(await cursorsAt(x, y), count));

  for (const [x, y] of [
    [100, 150],
    [500, 300],
  ]) {
    await page.mouse.click(x, y);
    await menu.expect(`press 1 ${x} ${y}`, `release 1 ${x} ${y}`);
    await waitForCursors(1, x, y);
  }
  menu.showCursor(false);
  await waitForCursors(0, 500, 300);

  // Without the right, the guest has their own cursor back.
  const { guest } = await host.waitFor({ event: "join" });
  await host.api("PATCH", `/guests/${guest}`, { rights: ["pad"] });
  await eventually(async () => {
    for (const x of [501, 500]) await page.mouse.move(x, 300); // a cursor at rest fades away
    assert.equal(await cursorsAt(500, 300), 1);
  });

  // Theirs gives way to the host's, whoever moves that.
  menu.showCursor(true);
  await eventually(async () => {
    for (const x of [501, 500]) await page.mouse.move(x, 300);
    assert.notDeepEqual(await pointsUnlike(page, MENU_COLOUR, 60), []);
    assert.equal(await cursorsAt(500, 300), 1);
  });
  menu.showCursor(false);

  await host.api("PATCH", `/guests/${guest}`, { rights: ["pad", "mouse"] });
  await waitForCursors(0, 500, 300);
  menu.showCursor(true);
  await waitForCursors(1, 500, 300);
});

scenario("losing the keyboard or the mouse releases what it held, and pad A stays", SCREEN, async (scope) => {
  const { host, page, menu } = await joinMenu(scope);
  const { guest } = await host.waitFor({ event: "join" });
  const allow = (...rights) => host.api("PATCH", `/guests/${guest}`, { rights });
  await setPad(page, { a: 1 });
  await host.waitForPad(1, { buttons: XINPUT.a });
  await page.keyboard.down("KeyZ");
  await menu.expect("down z");
  await page.mouse.move(320, 240);
  await page.mouse.down();
  await menu.expect("press 1");

  await allow("pad", "mouse");
  await menu.expect("up z");
  await page.keyboard.press("KeyM");
  await menu.expectNoMore();
  await allow("pad");
  await menu.expect("release 1");
  await page.mouse.click(300, 200, { button: "middle" });
  await page.keyboard.up("KeyZ");
  await page.mouse.up();

  // Input that the host has read marks the end of what came before it.
  await setPad(page, { a: 1, lx: 1 });
  await host.waitForPad(1, { lx: 32767 });
  await menu.expectNoMore();
  const releases = host.events({ event: "pad", buttons: (held) => held !== XINPUT.a });
  assert.ok(releases.length <= (await padTimeouts(host)), JSON.stringify(releases));

  await allow("pad", "keyboard", "mouse");
  await page.locator("#lock-button:not([hidden])").waitFor({ state: "attached" }); // the page knows its new rights
  await page.keyboard.press("KeyE");
  await menu.expect("down e", "up e");
  await page.mouse.click(320, 240);
  await menu.expect("press 1", "release 1");
  assert.equal(await peerCount(page), 1);
});
