// What a viewer must be able to do, whichever SFU serves them.
import assert from "node:assert/strict";
import { startAudio } from "./audio.mjs";
import { pressInBar } from "./bar.mjs";
import { PHONE, pageState, peerCount, startChromium, waitForState } from "./chromium.mjs";
import { fixedVideo, startHost } from "./host.mjs";
import { AT_REST, setPad, XINPUT } from "./pad.mjs";
import { outPath } from "./paths.mjs";
import { lattice, videoSize, waitForColours, waitForMotion } from "./pixels.mjs";
import { isStereo, listen, STEREO } from "./samples.mjs";
import { startScreen } from "./screen.mjs";
import { eventually } from "./wait.mjs";

export const TINY = [...fixedVideo(180, 15), "--turn-length", "10m"];

/** Runs in the page: from the first frame on, notes each moment at which there is none, or a black one. */
function watchForBlack() {
  const canvas = new OffscreenCanvas(4, 4).getContext("2d", { willReadFrequently: true });
  const video = document.querySelector("video");
  window.blanks = [];
  window.looks = 0;
  for (const type of ["emptied", "ended"]) video.addEventListener(type, () => window.blanks.push(type));
  setInterval(() => {
    canvas.clearRect(0, 0, 4, 4);
    canvas.drawImage(video, 0, 0, 4, 4);
    if (canvas.getImageData(0, 0, 4, 4).data.every((level, i) => i % 4 === 3 || level < 20))
      window.blanks.push("black");
    if (document.body.dataset.state !== "playing") window.blanks.push(document.body.dataset.state);
    window.looks++;
  }, 8);
}

/** The page's open peer connections, as "host" or "sfu". Only one to the host carries the input channel. */
const peersOf = (page) =>
  page.evaluate(async () => {
    const open = window.peers.filter(({ signalingState }) => signalingState !== "closed");
    const isDirect = async (peer) => [...(await peer.getStats()).values()].some(({ label }) => label === "input");
    return Promise.all(open.map(async (peer) => ((await isDirect(peer)) ? "host" : "sfu")));
  });

export const waitForPeers = (page, wanted) => eventually(async () => assert.deepEqual(await peersOf(page), wanted));

export const press = (page, name) => page.getByRole("button", { name }).dispatchEvent("click");

export const waitForProblem = (host, pattern) =>
  eventually(async () => assert.match((await host.room()).upload.problem ?? "", pattern));

/** A viewer of the demo gets it by a new connection. Until then, Chromium shows a stand-in frame of 2x2 pixels. */
export async function followsTheMove(page, peersBefore) {
  await eventually(async () => {
    assert.ok((await peerCount(page)) > peersBefore);
    const reports = await page.evaluate(async () => [...(await window.peers.at(-1).getStats()).values()]);
    assert.ok(reports.some(({ framesDecoded }) => framesDecoded > 0));
    assert.deepEqual(await videoSize(page), [320, 180]);
  });
  await waitForMotion(page);
}

/** A viewer sees and hears the game, raises a hand, plays and goes back, twice, with no black frame. */
export async function stepUpAndBack(scope, sfu) {
  const screen = await startScreen(scope, 320, 180);
  await screen.startProbe(15);
  const [audio, speakers] = [await startAudio(scope), await startAudio(scope)];
  audio.play(STEREO);
  await sfu.start();
  const host = await startHost(scope, { screen, audio, flags: [...TINY, ...sfu.flags, "--seats", "1"] });
  await host.api("PATCH", "/rules", { cooldown_seconds: 0, ready_seconds: 60 });
  const page = await (await startChromium(scope, { speakers })).join(host.links.viewer);
  await page.evaluate(watchForBlack);
  const seesAndHears = async (source) => {
    await waitForPeers(page, [source]);
    await waitForMotion(page);
    await listen(speakers, isStereo);
  };
  await seesAndHears("sfu");
  const [{ guest }] = host.events({ event: "join" });

  for (const button of ["a", "b"]) {
    // A free seat is given at once. A guest who has had to wait is asked first, and has the direct stream from then on.
    const waits = button === "b";
    if (waits) await host.api("PATCH", "/rules", { turn_seconds: 0 });
    await press(page, "Raise hand");
    if (waits) {
      await page.getByText("number 1 in the queue").waitFor({ state: "attached" }); // the last turn's news shows first
      await host.api("PATCH", "/rules", { turn_seconds: 600 });
    }
    await seesAndHears("host");
    if (waits) await press(page, "I’m ready");
    await page.getByText("Player 1").waitFor();
    await setPad(page, { [button]: 1 });
    await host.waitForPad(1, { buttons: XINPUT[button] });
    await host.api("DELETE", `/queue/${guest}`);
    await host.waitForPad(1, AT_REST);
    await setPad(page);
    await seesAndHears("sfu");
  }
  assert.deepEqual(await page.evaluate(() => [window.blanks, window.looks > 100]), [[], true]);
  assert.deepEqual(host.events({ event: "leave" }), []);

  const streams = await page.evaluate(() => {
    const sections = window.peers.at(-1).remoteDescription.sdp.split(/^m=/m);
    return sections.filter((text) => /^a=send/m.test(text)).flatMap((text) => /^a=msid:(\S+)/m.exec(text)?.[1] ?? []);
  });
  assert.equal(new Set(streams).size, 2, `picture and sound are in the streams ${streams}`);
  await pressInBar(page, "Stats");
  await page.getByText("320×180").waitFor({ state: "attached" });
  return page;
}

/** An SFU starts late, is killed and comes back. The viewer follows a still screen, and the player notices nothing. */
export async function outliveTheSFU(scope, sfu) {
  const screen = await startScreen(scope, 640, 360);
  const host = await startHost(scope, { screen, flags: ["--min-height", "360", "--fps", "15", ...sfu.flags] });
  const browser = await startChromium(scope);
  const player = await browser.join(host.links.player);
  const viewer = await browser.open(host.links.viewer, { device: PHONE });
  const show = async (pages, colour) => {
    await screen.fill(colour);
    for (const page of pages) {
      await waitForState(page, "playing");
      await waitForColours(page, lattice([0, 0, 300, 170], 2, 2), () => colour, 4);
    }
  };

  for (const [button, colour] of Object.entries({ a: [255, 0, 0], b: [0, 128, 128] })) {
    await viewer.getByRole("alert").getByText("not reaching the audience's server").waitFor();
    await viewer.getByRole("button", { name: "Raise hand" }).waitFor();
    await viewer.screenshot({ path: outPath("audience-waiting-phone.png") });
    await waitForProblem(host, /does not answer/);
    await setPad(player, { [button]: 1 });
    await host.waitForPad(1, { buttons: XINPUT[button] });
    await show([player], [235, 235, 235]);
    await sfu.start();
    await show([player, viewer], colour);
    if (button === "a") await sfu.kill();
  }

  await screen.resize(480, 360);
  await eventually(async () => {
    const [width, height] = await videoSize(viewer);
    assert.ok(Math.abs(width / height - 4 / 3) < 0.02, `the viewer's picture is ${width}x${height}`);
  });
  // An SFU gets BT.709 at limited range. Chromium with no GPU shows its purest blues and greens up to 12 levels off.
  await show([viewer], [255, 64, 96]);
  assert.deepEqual([await peerCount(player), await pageState(player)], [1, "playing"]);
  const counts = ["join", "leave", "away", "unplug"].map((event) => host.events({ event }).length);
  assert.deepEqual(counts, [2, 0, 0, 0]);
}
