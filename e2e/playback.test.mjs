import assert from "node:assert/strict";
import { dismissWelcome, startChromium, UPRIGHT_PHONE } from "./rig/chromium.mjs";
import { fixedVideo, startHost } from "./rig/host.mjs";
import { outPath } from "./rig/paths.mjs";
import { waitForMotion } from "./rig/pixels.mjs";
import { scenario } from "./rig/scenario.mjs";
import { prepareMediaMTX } from "./rig/sfu.mjs";
import { eventually } from "./rig/wait.mjs";

/** Runs in the page. `interrupt` pauses elements, and until a click the browser then "refuses" or "pauses" them. */
function interruptible() {
  const { play } = HTMLMediaElement.prototype;
  let manner;
  addEventListener("click", () => (manner = undefined), { capture: true });
  HTMLMediaElement.prototype.play = function () {
    if (manner === "refuses") return Promise.reject(new DOMException("Needs a tap", "NotAllowedError"));
    if (manner === "pauses") queueMicrotask(() => this.pause());
    return play.call(this);
  };
  window.interrupt = (selector, then) => {
    manner = then;
    for (const element of document.querySelectorAll(selector)) element.pause();
  };
}

async function outlastsInterruptions(scope, link) {
  const page = await (await startChromium(scope)).join(link, { device: UPRIGHT_PHONE, script: interruptible });
  await dismissWelcome(page);
  const interrupt = (...how) => page.evaluate((how) => window.interrupt(...how), how);
  const button = (name) => page.getByRole("button", { name });
  const states = () => page.$$eval("video, audio", (all) => all.map(({ paused, muted }) => ({ paused, muted })));
  async function playsOn(muted) {
    const playing = [true, muted].map((muted) => ({ paused: false, muted }));
    await eventually(async () => assert.deepEqual(await states(), playing));
    await page.locator("#sound-button").waitFor({ state: "hidden" });
    await waitForMotion(page);
  }

  await playsOn(false);
  await interrupt("video, audio");
  await playsOn(false);
  await interrupt("audio", "refuses");
  await button("Turn on sound").tap();
  await playsOn(false);

  await button("Mute").dispatchEvent("click");
  for (const manner of ["refuses", "pauses"]) {
    await interrupt("video, audio", manner);
    await button("Show the game").waitFor();
    await page.screenshot({ path: outPath("playback/asks.png") });
    await button("Show the game").tap();
    await playsOn(true);
    assert.equal(await button("Mute").getAttribute("aria-pressed"), "true");
  }
}

scenario("picture and sound that the browser pauses play again, or one button asks", [], async (scope) => {
  const host = await startHost(scope, { flags: fixedVideo(180, 10) });
  await outlastsInterruptions(scope, host.links.player);
});

scenario("so do those from an SFU", ["mediamtx"], async (scope) => {
  const sfu = await prepareMediaMTX(scope);
  await sfu.start();
  const host = await startHost(scope, { flags: [...fixedVideo(180, 10), ...sfu.flags] });
  await outlastsInterruptions(scope, host.links.viewer);
});
