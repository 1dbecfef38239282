import assert from "node:assert/strict";
import { endingMessage, pageState, startChromium } from "./rig/chromium.mjs";
import { startHost } from "./rig/host.mjs";
import { setPad, XINPUT } from "./rig/pad.mjs";
import { waitForMotion } from "./rig/pixels.mjs";
import { scenario } from "./rig/scenario.mjs";
import { eventually } from "./rig/wait.mjs";

/** The demo, with one guest holding A on seat 1. `playsOn` checks that nothing has disturbed that guest. */
async function startGame(scope) {
  const host = await startHost(scope, { flags: ["--max-height", "360", "--fps", "30"] });
  const browser = await startChromium(scope);
  const player = await browser.join(host.links.player);
  await setPad(player, { a: 1 });
  await host.waitForPad(1, { buttons: XINPUT.a });

  async function playsOn() {
    await setPad(player, { b: 1 });
    await host.waitForPad(1, { buttons: XINPUT.b });
    await waitForMotion(player);
    assert.equal(await pageState(player), "playing");
    assert.equal(await player.evaluate(() => window.peers.length), 1);
    assert.deepEqual(
      host.events({ event: "plug" }).map((event) => event.seat),
      [1],
    );
  }
  return { host, browser, player, playsOn };
}

const withCode = (link, change) => link.replace(/#(.*)/, (_, code) => `#${change(code)}`);

scenario("a wrong code is named as the cause, and others play on", [], async (scope) => {
  const { host, browser, playsOn } = await startGame(scope);
  const mistype = (code) => (code[0] === "7" ? "8" : "7") + code.slice(1);
  const page = await browser.open(withCode(host.links.player, mistype));
  assert.match(await endingMessage(page), /code/i);
  assert.equal(host.events({ event: "join" }).length, 1);
  await playsOn();
});

scenario("a code works in another case and with spaces", [], async (scope) => {
  const { host, browser } = await startGame(scope);
  for (const retype of [(code) => code.toLowerCase(), (code) => ` ${code.replaceAll("-", " ")} `]) {
    const page = await browser.join(withCode(host.links.player, (code) => encodeURIComponent(retype(code))));
    await page.close();
  }
  assert.equal(host.events({ event: "join" }).length, 3);
});

function hideH264FromCapabilities() {
  const original = RTCRtpReceiver.getCapabilities;
  RTCRtpReceiver.getCapabilities = (kind) => {
    const all = original(kind);
    return { ...all, codecs: all.codecs.filter((codec) => codec.mimeType !== "video/H264") };
  };
}

function leaveH264OutOfTheAnswer() {
  const original = RTCPeerConnection.prototype.setRemoteDescription;
  RTCPeerConnection.prototype.setRemoteDescription = function ({ type, sdp }) {
    return original.call(this, { type, sdp: sdp.replaceAll("H264/90000", "UNKNOWN/90000") });
  };
}

for (const [how, script] of [
  ["says so", hideH264FromCapabilities],
  ["shows it only in its answer", leaveH264OutOfTheAnswer],
]) {
  scenario(`a browser that lacks H.264 and ${how} gets the cause, and no seat`, [], async (scope) => {
    const { host, browser, playsOn } = await startGame(scope);
    for (const link of Object.values(host.links)) {
      const page = await browser.open(link, { script });
      await setPad(page, { a: 1 });
      assert.match(await endingMessage(page), /H\.264/);
    }
    await eventually(async () => assert.equal((await host.room()).guests.length, 1));
    await playsOn();
  });
}

for (const signal of ["SIGINT", "SIGKILL"]) {
  scenario(`guests are told that the host has gone after ${signal}`, [], async (scope) => {
    const { host, browser, player } = await startGame(scope);
    const viewer = await browser.join(host.links.viewer);
    await host.stop(signal);
    for (const page of [player, viewer]) assert.match(await endingMessage(page), /host|streamer/i);
  });
}
