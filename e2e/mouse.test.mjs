import { dismissWelcome, PHONE, startChromium } from "./rig/chromium.mjs";
import { MENU_COLOUR, shareMenu } from "./rig/menu.mjs";
import { XINPUT } from "./rig/pad.mjs";
import { waitForColours } from "./rig/pixels.mjs";
import { SCREEN, scenario } from "./rig/scenario.mjs";
import { centreOf } from "./rig/touch.mjs";

const { width, height } = PHONE.viewport;
const clicks = (button, times = 1) =>
  Array(times)
    .fill([`press ${button}`, `release ${button}`])
    .flat();

/** Runs in the page: while `window.stalled` is set, the link loses the mouse's packets. */
function loseInputWhileStalled() {
  const { send } = RTCDataChannel.prototype;
  const mouse = 5;
  RTCDataChannel.prototype.send = function (data) {
    if (!window.stalled || data[6] !== mouse) send.call(this, data);
  };
}

/** Runs in the page. A hint shows only for a while, which a busy machine could miss. */
function recordNotices() {
  window.notices = "";
  const record = () => {
    window.notices += document.getElementById("notice")?.textContent;
  };
  new MutationObserver(record).observe(document, { childList: true, characterData: true, subtree: true });
}

const waitForHint = (page, text) => page.waitForFunction((text) => window.notices.includes(text), text);

/** The host's screen has the page's size, so that their pixels are the same. */
async function joinMenu(scope, device) {
  const script = `(${recordNotices})(); (${loseInputWhileStalled})();`;
  const { host, menuFor } = await shareMenu(scope, { size: [width, height] });
  const page = await (await startChromium(scope)).join(host.links.player, { device, script });
  await waitForColours(page, [[8, 8]], () => MENU_COLOUR, 24);
  await dismissWelcome(page);
  return { host, page, menu: menuFor(page), devtools: await page.context().newCDPSession(page) };
}

scenario("fingers click, drag, scroll and look around, beside the touch pad", SCREEN, async (scope) => {
  const { host, page, menu, devtools } = await joinMenu(scope, PHONE);
  // Each touch says when it happened, so that a busy machine cannot turn a tap into a hold.
  let timestamp = Date.now() / 1000;
  const touch = (type, afterMs, ...points) => {
    timestamp += afterMs / 1000;
    const touchPoints = points.map(([x, y], id) => ({ id, x, y }));
    return devtools.send("Input.dispatchTouchEvent", { type: `touch${type}`, timestamp, touchPoints });
  };
  const tap = async (points, { afterMs = 400, forMs = 20 } = {}) => {
    await touch("Start", afterMs, ...points);
    await touch("End", forMs);
  };
  const [x, y] = [width / 2, 190];
  const expectAt = (lines, ...at) => menu.expect(...lines.map((line) => [line, ...at].join(" ")));

  await tap([[x, y]]);
  await tap([[x + 6, y]], { afterMs: 100 });
  await expectAt(clicks(1, 2), x, y);
  await tap([[x - 20, y]], { forMs: 600 });
  await expectAt(clicks(3), x - 20, y);

  // One thumb holds A throughout a drag.
  const a = Object.values(await centreOf(page, "a"));
  await touch("Start", 400, a);
  await host.waitForPad(1, { buttons: XINPUT.a });
  await Promise.all([
    touch("Start", 20, a, [x, y]),
    touch("Move", 20, a, [x + 40, y - 30]),
    devtools.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [{ id: 1, x: x + 40, y: y - 30 }] }),
  ]);
  await menu.expect(`press 1 ${x} ${y}`, `release 1 ${x + 40} ${y - 30}`);
  await host.waitForPad(1, { buttons: XINPUT.a });
  await touch("End", 20);

  await touch("Start", 400, [x, y], [x + 30, y]);
  await touch("Move", 20, [x, y - 90], [x + 30, y - 90]);
  await touch("End", 20);
  await expectAt(clicks(5, 2), x, y);

  await page.locator("#look-button").dispatchEvent("click");
  await waitForHint(page, "Slide to look around");
  await menu.expectMotion([x, y], [x + 60, y + 40], async () => {
    await touch("Start", 400, [x - 30, y]);
    await touch("Move", 20, [x, y + 20]);
    await touch("End", 20);
  });
  await tap([[x - 30, y]]);
  await expectAt(clicks(1), x + 60, y + 40);
  await menu.expectNoMore();
});

scenario("a mouse's clicks, notches and motion arrive as they were made", SCREEN, async (scope) => {
  const device = { viewport: PHONE.viewport, deviceScaleFactor: 1.75 };
  const { page, menu } = await joinMenu(scope, device);

  // A locked mouse. In Firefox 140 to 147 its raw updates have no movement; elsewhere both events have it.
  const moveLocked = (video, rawX) => {
    Object.defineProperty(document, "pointerLockElement", { value: video, configurable: true });
    video.dispatchEvent(new PointerEvent("pointerrawupdate", { movementX: rawX }));
    video.dispatchEvent(new PointerEvent("pointermove", { movementX: 25 }));
    delete document.pointerLockElement;
  };
  for (const rawX of [0, 25]) {
    await menu.expectMotion([100, 150], [125, 150], () => page.locator("video").evaluate(moveLocked, rawX));
  }

  await page.mouse.move(400, 200);
  await waitForHint(page, "To look around");
  await menu.waitForPointer([400, 200]);
  for (let notch = 0; notch < 3; notch++) {
    await page.mouse.wheel(0, 120);
    await menu.expect(...clicks(5));
  }

  // All in one task, so that the stall cannot outlast what the page remembers.
  await page.locator("video").evaluate((video) => {
    window.stalled = true;
    for (const clientX of [100, 300]) {
      const init = { clientX, clientY: 150, bubbles: true, pointerType: "mouse" };
      video.dispatchEvent(new PointerEvent("pointerdown", init));
      for (const type of ["mousedown", "mouseup"]) video.dispatchEvent(new MouseEvent(type, init));
    }
    video.dispatchEvent(new WheelEvent("wheel", { clientX: 500, clientY: 150, deltaMode: 1, deltaY: -3 }));
    window.stalled = false;
  });
  const lines = [...clicks(1).map((line) => `${line} 100 150`), ...clicks(1).map((line) => `${line} 300 150`)];
  await menu.expect(...lines, ...clicks(4).map((line) => `${line} 500 150`));
  await menu.expectNoMore();
});
