import assert from "node:assert/strict";
import { describe } from "node:test";
import { pressInBar } from "./rig/bar.mjs";
import { PHONE, startChromium, UPRIGHT_PHONE, waitForState } from "./rig/chromium.mjs";
import { BASELINE_ONLY, decodingOnly } from "./rig/codecs.mjs";
import { startHost } from "./rig/host.mjs";
import { outPath } from "./rig/paths.mjs";
import { videoSize } from "./rig/pixels.mjs";
import { scenario } from "./rig/scenario.mjs";
import { eventually } from "./rig/wait.mjs";

async function joinDemo(scope, flags, options) {
  const host = await startHost(scope, { flags: ["--preset", "ultrafast", ...flags] });
  const browser = await startChromium(scope);
  return { host, page: await browser.join(host.links.player, options) };
}

const press = (page, name) => page.getByRole("button", { name }).click();
const waitForHeight = (page, isWanted) =>
  eventually(async () => {
    const [, height] = await videoSize(page);
    assert.ok(height > 0 && isWanted(height), `the picture is ${height} high`);
  });
const waitForLimit = (page, words) =>
  eventually(async () => assert.equal(await page.locator("dt:text('Limited by') + dd").innerText(), words));

/** The rectangle that the video is drawn in, in the window's pixels. */
const videoEdges = (page) =>
  page.locator("video").evaluate((video) => {
    const style = getComputedStyle(video);
    const [left, right, top, bottom] = ["Left", "Right", "Top", "Bottom"].map((side) =>
      Number.parseFloat(style[`padding${side}`]),
    );
    const [width, height] = [video.clientWidth - left - right, video.clientHeight - top - bottom];
    return { fit: style.objectFit, left, top, width, height };
  });

/** While `window.slow`, the browser reports a tenth of a second for each frame that is over 270 high. */
function slowDecoder() {
  const getStats = RTCPeerConnection.prototype.getStats;
  let [frames, seconds] = [0, 0];
  RTCPeerConnection.prototype.getStats = async function () {
    const report = new Map(await getStats.call(this));
    for (const [id, stats] of report) {
      if (!stats.framesDecoded) continue;
      seconds += (stats.framesDecoded - frames) * (window.slow && stats.frameHeight > 270 ? 0.1 : 0.001);
      frames = stats.framesDecoded;
      report.set(id, { ...stats, totalDecodeTime: seconds });
    }
    return report;
  };
}

// The first of these mostly waits, so the others run beside it, one at a time.
describe("the picture that a guest gets", { concurrency: 2 }, () => {
  scenario("frames that never decode bring smaller ones, and at last the cause", [], async (scope) => {
    const flags = ["--codecs", "h264", "--preset", "ultrafast", "--max-height", "360", "--fps", "15"];
    const host = await startHost(scope, { flags });
    const browser = await startChromium(scope);
    const script = BASELINE_ONLY + decodingOnly(() => false);
    const page = await browser.open(host.links.player, { device: UPRIGHT_PHONE, script });
    await page.getByRole("alert").getByText("trying other formats and sizes").waitFor();
    await page.getByRole("alert").getByText("even at the smallest size").waitFor();
    await page.screenshot({ path: outPath("quality/undecodable.png") });
    await page.evaluate("window.decodes = ({ height }) => height <= 270; undefined");
    await waitForState(page, "playing");
    await waitForHeight(page, (height) => height === 270);
    await page.getByText("fails to decode it").filter({ visible: true }).waitFor({ state: "hidden" });
    await pressInBar(page, "Stats");
    await waitForLimit(page, "This device");
  });

  scenario("the data saver lowers the size, is named, and is remembered", [], async (scope) => {
    const { host, page } = await joinDemo(scope, ["--max-height", "540"], { device: PHONE });
    const bitrate = async () => (await host.room()).guests.at(-1).stream.bitrate;
    async function isSaving() {
      await pressInBar(page, "Stats");
      await waitForLimit(page, "Your data saver");
      await eventually(async () => assert.ok((await bitrate()) <= 500_000));
    }

    await pressInBar(page, "Data saver");
    await page.screenshot({ path: outPath("quality/saver.png") });
    await press(page, /0\.5 Mbit\/s.*GB an hour/);
    await waitForHeight(page, (height) => height < 540);
    // On a loaded machine the host's CPU lowers the video too, and is rightly named first. With one rung it cannot.
    await host.api("PATCH", "/settings", { max_height: 270, fps: 15 });
    await isSaving();
    await page.reload();
    await waitForState(page, "playing");
    await isSaving();
    await page.screenshot({ path: outPath("quality/phone.png") });
    await page.setViewportSize(UPRIGHT_PHONE.viewport);
    await page.screenshot({ path: outPath("quality/upright.png") });

    await pressInBar(page, "Data saver");
    assert.match(await page.locator("dialog [aria-pressed=true]").innerText(), /0\.5 Mbit/);
    await press(page, "Off");
    await eventually(async () => assert.ok((await bitrate()) > 500_000));
  });

  scenario("a device that cannot decode in time gets a smaller picture in the same place", [], async (scope) => {
    // 634×356 and 480×270 differ in shape by a little.
    const { page } = await joinDemo(scope, ["--max-height", "356", "--fps", "30"], {
      device: { viewport: { width: 1100, height: 700 } },
      script: slowDecoder,
    });
    await waitForHeight(page, (height) => height === 356);
    const edges = await videoEdges(page);
    assert.equal(edges.fit, "fill");
    assert.ok(edges.width === 1100 && Math.abs(edges.height - 618) < 2, JSON.stringify(edges));

    await page.evaluate("window.slow = true");
    await waitForHeight(page, (height) => height === 270);
    await pressInBar(page, "Stats");
    await waitForLimit(page, "This device");
    assert.deepEqual(await videoEdges(page), edges);
    await page.screenshot({ path: outPath("quality/device.png") });

    await page.evaluate("window.slow = false");
    await waitForHeight(page, (height) => height === 356);
  });

  scenario("the metrics show a guest, on the console's port alone", [], async (scope) => {
    const { host, page } = await joinDemo(scope, ["--max-height", "180", "--fps", "10"]);
    const { guest } = await host.waitFor({ event: "join" });
    const { ready } = host;
    const scrape = async () => (await fetch(new URL("/metrics", ready.console))).text();

    await eventually(async () => {
      const text = await scrape();
      assert.match(text, new RegExp(`^passpad_guest_height_pixels{guest="${guest}"} 180$`, "m"));
      assert.match(text, new RegExp(`^passpad_guest_frames_total{guest="${guest}"} [1-9]`, "m"));
      assert.match(text, /^passpad_encoders 1$/m);
      assert.match(text, /^process_cpu_seconds_total \d/m);
    });
    assert.equal((await fetch(new URL("/metrics", ready.play))).status, 404);
    await eventually(() => assert.match(host.log(), new RegExp(`^Stream: guest=${guest} height=180 `, "m")));
    await page.close();
    await eventually(async () => assert.doesNotMatch(await scrape(), /guest=/));
  });
});
