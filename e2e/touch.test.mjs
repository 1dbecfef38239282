import assert from "node:assert/strict";
import { dismissWelcome, PHONE, startChromium, UPRIGHT_PHONE, waitForPlay } from "./rig/chromium.mjs";
import { fixedVideo, startHost } from "./rig/host.mjs";
import { AT_REST, setPad, unplugPad, XINPUT } from "./rig/pad.mjs";
import { outPath } from "./rig/paths.mjs";
import { scenario } from "./rig/scenario.mjs";
import { CONTROLS, centreOf, choose, control, handOn } from "./rig/touch.mjs";
import { eventually } from "./rig/wait.mjs";

async function joinByPhone(scope, script) {
  const host = await startHost(scope, { flags: [...fixedVideo(180, 10), "--withhold", "none"] });
  const browser = await startChromium(scope);
  const page = await browser.join(host.links.player, { device: PHONE, script });
  const holds = (wanted) => host.waitForPad(1, { ...AT_REST, ...wanted });
  return { host, browser, page, holds, hand: await handOn(page) };
}

const between = (a, b) => ({ x: (a.x + b.x) / 2, y: (a.y + b.y) / 2 });

scenario("the touch pad works every control, with many fingers, slides and floating sticks", [], async (scope) => {
  const { page, holds, hand } = await joinByPhone(scope);
  for (const name of CONTROLS.filter((name) => !name.endsWith("stick"))) {
    await hand.put(1, name);
    await holds(name in XINPUT ? { buttons: XINPUT[name] } : { [name]: 255 });
    await hand.lift(1);
    await holds({});
  }

  await hand.put(1, "up");
  await hand.put(1, between(await centreOf(page, "up"), await centreOf(page, "right")));
  await hand.put(2, "a");
  await holds({ buttons: XINPUT.up | XINPUT.right | XINPUT.a });
  await hand.put(1, "left");
  await hand.put(2, between(await centreOf(page, "a"), await centreOf(page, "x")));
  await holds({ buttons: XINPUT.left | XINPUT.a | XINPUT.x });
  await hand.put(2, "y");
  await holds({ buttons: XINPUT.left | XINPUT.y });
  await hand.liftAll();

  const left = await centreOf(page, "left-stick", 110, -30);
  const right = await centreOf(page, "right-stick");
  await hand.put(1, left);
  await hand.put(2, right);
  await hand.put(3, "lt");
  await hand.put(4, "rb");
  await hand.put(5, "b");
  await holds({ buttons: XINPUT.rb | XINPUT.b, lt: 255 });
  await hand.put(1, { ...left, x: left.x + 90 });
  await hand.put(2, { ...right, y: right.y - 25 });
  await holds({ buttons: XINPUT.rb | XINPUT.b, lt: 255, lx: 32767, ry: (y) => y > 14000 && y < 19000 });
  await page.screenshot({ path: outPath("touch/held.png") });
  await hand.liftAll();
  await holds({});

  // A spread of two fingers on the video would zoom an ordinary page.
  for (const spread of [10, 40, 80, 120]) {
    await hand.put(1, { x: 422 - spread, y: 80 });
    await hand.put(2, { x: 422 + spread, y: 80 });
  }
  await hand.liftAll();
  const view = await page.evaluate(() => ({
    zoom: visualViewport.scale,
    scrolled: scrollX + scrollY,
    menu: document.querySelector("video").dispatchEvent(new Event("contextmenu", { bubbles: true, cancelable: true })),
  }));
  assert.deepEqual(view, { zoom: 1, scrolled: 0, menu: false });
});

scenario("touch cancel: a lift frees one control, and a cancel, a turn or hiding frees all", [], async (scope) => {
  const { page, holds, hand } = await joinByPhone(scope);
  async function holdBoth() {
    const stick = await centreOf(page, "left-stick");
    await hand.put(1, stick);
    await hand.put(1, { ...stick, y: stick.y - 70 });
    await hand.put(2, "b");
    await holds({ buttons: XINPUT.b, ly: 32767 });
  }
  const setHidden = (hidden) =>
    page.evaluate((value) => {
      Object.defineProperty(document, "hidden", { value, configurable: true });
      document.dispatchEvent(new Event("visibilitychange"));
    }, hidden);

  await holdBoth();
  await page.setViewportSize({ width: 844, height: 340 });
  await hand.lift(2);
  await holds({ ly: 32767 });
  await hand.liftAll();

  await holdBoth();
  await hand.cancel();
  await holds({});

  for (const upset of [() => page.setViewportSize(UPRIGHT_PHONE.viewport), () => setHidden(true)]) {
    await holdBoth();
    await upset();
    await holds({});
    // The old fingers are still down, and must not come back with the next.
    await setHidden(false);
    await hand.put(3, "lb");
    await holds({ buttons: XINPUT.lb });
    await hand.liftAll();
  }
});

scenario("the touch pad fits phones and tablets both ways up, clear of notch and edges", [], async (scope) => {
  const { page, hand } = await joinByPhone(scope);
  for (const [name, width, height, notch] of [
    ["phone", 844, 390, { left: 47, right: 47, bottom: 21 }],
    ["phone-upright", 390, 844, { top: 47, bottom: 34 }],
    ["small-between-bars", 667, 300],
    ["small-upright", 375, 550],
    ["tablet", 1180, 820],
    ["tablet-upright", 820, 1180],
  ]) {
    const insets = { top: 0, right: 0, bottom: 0, left: 0, ...notch };
    await hand.devtools.send("Emulation.setSafeAreaInsetsOverride", { insets });
    await page.setViewportSize({ width, height });
    await eventually(async () => {
      const faults = await page.$$eval(
        "[data-control]",
        (controls, insets) =>
          controls.flatMap((control) => {
            const { left, right, top, bottom, width, height } = control.getBoundingClientRect();
            const margins = { left, top, right: innerWidth - right, bottom: innerHeight - bottom };
            const clear = Object.keys(margins).every((side) => margins[side] > Math.max(16, insets[side] - 1));
            const onTop =
              document.elementFromPoint(left + width / 2, top + height / 2)?.closest("[data-control]") === control;
            return clear && onTop && Math.min(width, height) >= 44 ? [] : [control.dataset.control];
          }),
        insets,
      );
      assert.deepEqual(faults, [], name);
    });
    await page.screenshot({ path: outPath(`touch/${name}.png`) });
  }
});

scenario(
  "a moved, resized, faded and thinned layout presses nothing while edited, and is remembered",
  [],
  async (scope) => {
    const { host, page, holds, hand } = await joinByPhone(scope);
    const boxOfA = async () => (await centreOf(page, "a")) && control(page, "a").boundingBox();
    const usual = await boxOfA();
    await choose(page);
    await page.screenshot({ path: outPath("touch/settings.png") });
    await page.getByRole("button", { name: "Move and resize" }).tap();
    await hand.put(1, "a");
    await hand.put(1, await centreOf(page, "a", -260, -40));
    await hand.lift(1);
    await page.getByRole("slider", { name: "Size" }).fill("1.25");
    await page.getByRole("slider", { name: "Fade" }).fill("0.5");
    await hand.tap("ls");
    await page.getByRole("button", { name: "Hide" }).tap();
    const { x: usualB } = await centreOf(page, "b");
    await page.getByRole("group", { name: "Move b", exact: true }).press("ArrowLeft");
    assert.equal(Math.round(usualB - (await centreOf(page, "b")).x), 4);
    await page.screenshot({ path: outPath("touch/editor.png") });
    await page.getByRole("button", { name: "Done" }).tap();
    const moved = await boxOfA();
    assert.ok(usual.x - moved.x > 240 && Math.abs(moved.width / usual.width - 1.25) < 0.01);
    assert.deepEqual(host.events({ event: "plug" }), []);

    await page.reload();
    assert.deepEqual(await boxOfA(), moved);
    assert.equal(await control(page, "a").evaluate((a) => getComputedStyle(a).opacity), "0.5");
    assert.equal(await control(page, "ls").isVisible(), false);
    await hand.put(1, "a");
    await holds({ buttons: XINPUT.a });
    await hand.lift(1);

    await page.setViewportSize(UPRIGHT_PHONE.viewport);
    await choose(page, "Move and resize");
    assert.equal(await page.getByRole("slider", { name: "Size" }).inputValue(), "1");
    await page.screenshot({ path: outPath("touch/editor-upright.png") });
    await page.setViewportSize(PHONE.viewport);
    await eventually(async () => assert.deepEqual(await boxOfA(), moved));
    await page.getByRole("button", { name: "Reset" }).tap();
    await page.reload();
    assert.deepEqual(await boxOfA(), usual);
  },
);

/** Runs in the page: a browser that holds audio back until a tap, and that grants wake locks. */
function blockAutoplay() {
  const { play } = HTMLMediaElement.prototype;
  let tapped = false;
  addEventListener("pointerup", () => {
    tapped = true;
  });
  HTMLAudioElement.prototype.play = function () {
    return tapped ? play.call(this) : Promise.reject(new DOMException("Needs a tap", "NotAllowedError"));
  };
  window.wakeLocks = [];
  navigator.wakeLock.request = async (type) => {
    const lock = { type, released: false, release: async () => Object.assign(lock, { released: true }) };
    window.wakeLocks.push(lock);
    return lock;
  };
}

scenario(
  "the tap for sound takes no seat, and the touch pad gives way to a pad, to keys and to Hide",
  [],
  async (scope) => {
    const { host, browser, page, holds, hand } = await joinByPhone(scope, blockAutoplay);
    await page.getByRole("button", { name: "Turn on sound" }).tap();
    await page.waitForFunction(() => !document.querySelector("audio").paused);
    // Had the tap taken seat 1, a later guest would get seat 2.
    const other = await browser.join(host.links.player);
    await setPad(other, { a: 1 });
    await holds({ buttons: XINPUT.a });
    await hand.put(1, "y");
    await host.waitForPad(2, { buttons: XINPUT.y });

    await setPad(page, { x: 1 });
    await control(page, "a").waitFor({ state: "hidden" });
    await host.waitForPad(2, { buttons: XINPUT.x });
    await hand.lift(1);
    await unplugPad(page, 0);
    await control(page, "a").waitFor();
    await page.keyboard.press("Space");
    await control(page, "a").waitFor({ state: "hidden" });
    await hand.tap({ x: 422, y: 150 });
    await control(page, "a").waitFor();

    await page.setViewportSize({ width: 568, height: 320 });
    await choose(page, "Hide");
    await page.screenshot({ path: outPath("touch/settings-small.png") });
    assert.ok(await page.locator(".touch-sheet").evaluate((sheet) => sheet.scrollHeight <= sheet.clientHeight));
    await page.reload();
    await waitForPlay(page);
    await choose(page);
    await page.getByRole("button", { name: "Hide", pressed: true }).waitFor();
    assert.equal(await control(page, "a").isVisible(), false);

    const manifest = await (await fetch(new URL("manifest.webmanifest", host.links.player))).json();
    const icon = await fetch(new URL(manifest.icons[0].src, host.links.player));
    assert.deepEqual([manifest.display, icon.headers.get("content-type")], ["fullscreen", "image/png"]);
    assert.deepEqual((await hand.devtools.send("Page.getAppManifest")).errors, []);

    const locks = () => page.evaluate(() => window.wakeLocks.map(({ type, released }) => `${type} ${released}`));
    assert.deepEqual(await locks(), ["screen false"]);
    await host.stop();
    await eventually(async () => assert.deepEqual(await locks(), ["screen true"]));
  },
);

scenario("the badge and every button show whole on a narrow phone, clear of the messages", [], async (scope) => {
  const { page } = await joinByPhone(scope, blockAutoplay);
  const faults = () =>
    page.$$eval("#badge, nav button, #messages > *", (parts) => {
      const shown = parts.filter((part) => part.checkVisibility());
      const boxes = shown.map((part) => part.getBoundingClientRect());
      const overlap = (a, b) =>
        a !== b && a.left < b.right - 1 && b.left < a.right - 1 && a.top < b.bottom && b.top < a.bottom;
      const faulty = (part, box) =>
        part.scrollWidth > part.clientWidth || box.right > innerWidth || boxes.some((other) => overlap(box, other));
      return shown.filter((part, i) => faulty(part, boxes[i])).map(({ id }) => id);
    });
  async function check(name) {
    for (const width of [320, 360, 375, 412]) {
      await page.setViewportSize({ width, height: 740 });
      await page.locator("#stats-button").dispatchEvent("pointermove");
      await page.screenshot({ path: outPath(`touch/bar-${name}-${width}.png`) });
      await eventually(async () => assert.deepEqual(await faults(), [], `${name}, ${width} px wide`));
    }
  }
  await page.getByText("Press to play").waitFor();
  await check("arrived");
  await dismissWelcome(page);
  await page.getByRole("button", { name: "Turn on sound" }).waitFor();
  await check("silent");

  await page.getByRole("button", { name: "Turn on sound" }).tap();
  await page.waitForFunction(() => !document.querySelector("audio").paused);
  await check("usual");
});

scenario("a thumb that overshoots a trigger onto a faded button only brings the buttons back", [], async (scope) => {
  const { page, hand } = await joinByPhone(scope);
  const more = page.locator("#more-button");
  const { x, y, width, height } = await more.boundingBox();
  const tapMore = () => hand.tap({ x: x + width / 2, y: y + height / 2 });
  const waitForOpacity = (opacity) =>
    page.waitForFunction(
      (opacity) => getComputedStyle(document.querySelector("#bar nav")).opacity === opacity,
      opacity,
    );
  await waitForOpacity("0");
  await tapMore();
  await waitForOpacity("1");
  assert.equal(await more.getAttribute("aria-expanded"), "false");
  await eventually(async () => {
    await tapMore();
    await page.locator("#menu").waitFor({ timeout: 2000 });
  });
});
