import assert from "node:assert/strict";
import { pressInBar } from "./rig/bar.mjs";
import { PHONE, peerCount, RECORD_PEERS, startChromium, UPRIGHT_PHONE } from "./rig/chromium.mjs";
import { BASELINE_ONLY, decoding, decodingOnly, REPORT_FAILED, waitForCodec } from "./rig/codecs.mjs";
import { button, sheet } from "./rig/console.mjs";
import { startFirefoxOnLoopback } from "./rig/firefox.mjs";
import { fixedVideo, startHost, withHost } from "./rig/host.mjs";
import { outPath } from "./rig/paths.mjs";
import { lattice, videoSize, waitForColours, waitForMotion } from "./rig/pixels.mjs";
import { SCREEN, scenario } from "./rig/scenario.mjs";
import { startScreen } from "./rig/screen.mjs";
import { eventually } from "./rig/wait.mjs";
import { isPlaying } from "./rig/webdriver.mjs";

const SMALL = fixedVideo(180, 15);
/** With bits to spare, a busy host would send Baseline to a browser that takes Main. */
const THIN = [...fixedVideo(180, 60), "--max-bitrate", "250k"];
const CODECS = ["h264-main", "vp9", "av1", "h264"];
const PRIMARIES = [
  [255, 0, 0],
  [0, 255, 0],
  [0, 0, 255],
];
const SECONDARIES = PRIMARIES.map((colour) => colour.map((level) => 255 - level));
const GREYS = [0, 16, 128, 235, 255].map((level) => [level, level, level]);
const SKIN = [224, 172, 140];
const BARS = [...PRIMARIES, ...SECONDARIES, ...GREYS, SKIN];

const lastStream = async (host) => (await host.room()).guests.at(-1).stream;
const statsRow = (page, name) => page.locator(`dt:text-is('${name}') + dd`);
const colourSpace = (page) =>
  page.locator("video").evaluate((video) => {
    const frame = new VideoFrame(video);
    const { matrix, fullRange } = frame.colorSpace;
    frame.close();
    return { matrix, fullRange };
  });

for (const [family, codec, shown, encoder, script] of [
  ["h264", "h264-main", "H.264 Main", "x264"],
  ["h264", "h264", "H.264 Baseline", "x264", BASELINE_ONLY],
  ["vp9", "vp9", "VP9", "libvpx"],
  ["av1", "av1", "AV1", "libaom"],
]) {
  scenario(`under --codecs ${family}, Chromium plays ${shown} and names it`, [], async (scope) => {
    const host = await startHost(scope, { flags: [...THIN, "--codecs", family] });
    const page = await (await startChromium(scope)).join(host.links.player, { script });
    await waitForCodec(page, codec);
    await waitForMotion(page);
    await pressInBar(page, "Stats");
    await statsRow(page, "Codec").getByText(shown).waitFor();
    assert.equal(await statsRow(page, "Encoder").innerText(), encoder);
    const stream = await lastStream(host);
    assert.deepEqual([stream.codec, stream.encoder], [codec, encoder]);
  });
}

/** Takes a page that has REPORT_FAILED through `codecs` in mid-stream, by reporting all others as failed. */
async function showsTrueColours(page, screen, codecs) {
  await eventually(async () => assert.ok(await page.evaluate(() => "reportFailed" in window)));
  // Browsers guess an untagged stream's matrix from its height, and the guess flips between these two.
  const sizes = [
    [1280, 720],
    [384, 216],
  ];
  // Each codec comes only once, since the host waits twice as long before each further change.
  for (const [turn, codec] of codecs.entries()) {
    const others = [...CODECS, "hevc"].filter((other) => other !== codec);
    await page.evaluate((others) => window.reportFailed(others), others);
    for (const size of sizes) {
      await screen.resize(...size);
      await eventually(async () => assert.deepEqual(await videoSize(page), size));
      await waitForCodec(page, codec, 1);
      // The bars move, so that no earlier codec's frame can pass for this one's.
      const barAt = (x) => BARS[(Math.floor((x * BARS.length) / size[0]) + turn) % BARS.length];
      await screen.paint(barAt);
      await waitForColours(page, lattice([0, 0, ...size], BARS.length, 1), barAt, 4).catch((cause) => {
        throw new Error(`${codec} at ${size[1]}p: ${cause.message}`);
      });
    }
    sizes.reverse(); // the next codec starts at this size
  }
  assert.equal(await peerCount(page), 1);
}

async function shareScreen(scope) {
  const screen = await startScreen(scope, 1280, 720);
  await screen.pointAt(0, 0);
  return { screen, host: await startHost(scope, { screen, flags: fixedVideo(720, 10) }) };
}

scenario("Chromium changes codec in mid-stream, with colours within 4 levels in each", SCREEN, async (scope) => {
  const { screen, host } = await shareScreen(scope);
  const page = await (await startChromium(scope)).join(host.links.player, { script: REPORT_FAILED });
  await showsTrueColours(page, screen, CODECS);
  assert.equal((await colourSpace(page)).matrix, "bt709");
});

scenario(
  "Firefox changes codec in mid-stream, with colours within 4 levels in each",
  [...SCREEN, "firefox"],
  async (scope) => {
    const page = await startFirefoxOnLoopback(scope, { script: RECORD_PEERS + REPORT_FAILED });
    const { screen, host } = await shareScreen(scope);
    await page.goto(host.links.player);
    await isPlaying(page);
    await showsTrueColours(page, screen, ["h264", "vp9", "av1"]);
  },
);

scenario("Firefox with no plug-in plays by itself", ["firefox"], async (scope) => {
  const page = await startFirefoxOnLoopback(scope, { plugin: false });
  const host = await startHost(scope);
  await page.goto(host.links.player);
  await isPlaying(page);
  await waitForMotion(page);
  assert.match((await lastStream(host)).codec, /^(vp9|av1)$/);
});

/** A page script, for a browser whose hardware decodes the content types that match. */
const hardwareFor = (pattern) => `MediaCapabilities.prototype.decodingInfo = async ({ video }) =>
  ({ supported: true, smooth: true, powerEfficient: ${pattern}.test(video.contentType) });`;

scenario("a phone gets what it decodes in hardware, and keeps H.264 on a thin link", [], async (scope) => {
  const host = await startHost(scope, { flags: THIN });
  const browser = await startChromium(scope);
  const join = (pattern) => browser.join(host.links.player, { device: PHONE, script: hardwareFor(pattern) });
  const usual = await join(/H264/);
  await waitForCodec(await join(/AV1/), "av1");
  await waitForCodec(usual, "h264-main", 180);
  assert.deepEqual(await colourSpace(usual), { matrix: "bt709", fullRange: false });
});

scenario("a codec that stops decoding gives way to the next, with no limit on its size", [], async (scope) => {
  const host = await startHost(scope, { flags: ["--max-height", "360", "--fps", "15", "--preset", "ultrafast"] });
  const script = BASELINE_ONLY + decodingOnly(() => true);
  const page = await (await startChromium(scope)).join(host.links.player, { script });
  await waitForCodec(page, "h264");
  await page.evaluate(() => {
    window.decodes = ({ mimeType }) => mimeType !== "video/H264";
  });
  await eventually(async () => assert.match((await decoding(page)).codec, /^(vp9|av1)$/));
  await waitForMotion(page);
  await eventually(async () => assert.deepEqual(await videoSize(page), [640, 360]));
  assert.equal(await peerCount(page), 1);
});

scenario("three screens side by side are sent with as many pixels as 1080p", SCREEN, async (scope) => {
  const screen = await startScreen(scope, 5760, 1080);
  const teal = [0, 128, 128];
  await screen.fill(teal);
  const host = await startHost(scope, { screen, flags: ["--fps", "5", "--preset", "ultrafast"] });
  const page = await (await startChromium(scope)).join(host.links.player);
  const [width, height] = await eventually(async () => {
    const size = await videoSize(page);
    assert.ok(size[0] * size[1] > 0.9 * 1920 * 1080 && size[0] > 5 * size[1], `the size is ${size}`);
    return size;
  });
  assert.ok(width * height <= 1920 * 1080 && width <= 4096, `the size is ${width}x${height}`);
  await waitForColours(page, lattice([0, 0, width, height], 4, 2), () => teal, 4);
});

scenario("an encoder of libavcodec's plays, and the page and the console name it", ["ffmpeg"], async (scope) => {
  const browser = await startChromium(scope);
  await withHost(scope, { flags: [...SMALL, "--encoder", "ffmpeg:libx264"] }, async (host) => {
    const page = await browser.join(host.links.player, { device: UPRIGHT_PHONE });
    await pressInBar(page, "Stats");
    await statsRow(page, "Encoder").getByText("libx264").waitFor();
    await waitForMotion(page);
    await page.screenshot({ path: outPath("codecs/stats.png") });

    const desk = await browser.open(host.ready.console, { device: { viewport: { width: 1100, height: 760 } } });
    await button(desk, (await host.room()).guests[0].name).click();
    await sheet(desk)
      .getByText(/H\.264 .*, encoded by \S*libx264/)
      .waitFor();
    await desk.screenshot({ path: outPath("codecs/console.png") });
  });
});
