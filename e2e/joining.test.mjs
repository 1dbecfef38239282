import assert from "node:assert/strict";
import { pressInBar } from "./rig/bar.mjs";
import { endingMessage, pageState, peerCount, startChromium, waitForState } from "./rig/chromium.mjs";
import { fixedVideo, startHost } from "./rig/host.mjs";
import { setPad, XINPUT } from "./rig/pad.mjs";
import { outPath } from "./rig/paths.mjs";
import { waitForMotion } from "./rig/pixels.mjs";
import { scenario } from "./rig/scenario.mjs";
import { eventually } from "./rig/wait.mjs";

const TINY = fixedVideo(180, 10);

/** The demo, with one guest holding A on seat 1. `playsOn` checks that nothing has disturbed that guest. */
async function startGame(scope) {
  const host = await startHost(scope, { flags: TINY });
  const browser = await startChromium(scope);
  const player = await browser.join(host.links.player);
  await setPad(player, { a: 1 });
  await host.waitForPad(1, { buttons: XINPUT.a });

  async function playsOn() {
    await setPad(player, { b: 1 });
    await host.waitForPad(1, { buttons: XINPUT.b });
    await waitForMotion(player);
    assert.equal(await pageState(player), "playing");
    assert.equal(await peerCount(player), 1);
    assert.deepEqual(
      host.events({ event: "plug" }).map((event) => event.seat),
      [1],
    );
  }
  return { host, browser, player, playsOn };
}

const withCode = (link, change) => link.replace(/#(.*)/, (_, code) => `#${change(code)}`);

function takeNoVideoCodec() {
  const original = RTCPeerConnection.prototype.setRemoteDescription;
  RTCPeerConnection.prototype.setRemoteDescription = function ({ type, sdp }) {
    return original.call(this, { type, sdp: sdp.replace(/(H26\d|VP9|AV1)\/90000/g, "UNKNOWN/90000") });
  };
}

function speakAnOldProtocolOnce() {
  if (sessionStorage.loadedBefore) return;
  sessionStorage.loadedBefore = true;
  const { send } = WebSocket.prototype;
  WebSocket.prototype.send = function (text) {
    send.call(this, text.replace('"protocol":1', '"protocol":0'));
  };
}

scenario("a wrong code and a lack of codecs are named, take no seat, and disturb nobody", [], async (scope) => {
  const { host, browser, playsOn } = await startGame(scope);
  const mistype = (code) => (code[0] === "7" ? "8" : "7") + code.slice(1);
  assert.match(await endingMessage(await browser.open(withCode(host.links.player, mistype))), /code/i);
  assert.equal(host.events({ event: "join" }).length, 1);

  for (const link of Object.values(host.links)) {
    const page = await browser.open(link, { script: takeNoVideoCodec });
    await setPad(page, { a: 1 });
    assert.match(await endingMessage(page), /cannot decode/);
  }
  await eventually(async () => assert.equal((await host.room()).guests.length, 1));
  await playsOn();
});

scenario("a code works in another case, with spaces and typed in, and a stale page reloads", [], async (scope) => {
  const [host, browser] = [await startHost(scope, { flags: TINY }), await startChromium(scope)];
  for (const retype of [(code) => code.toLowerCase(), (code) => ` ${code.replaceAll("-", " ")} `]) {
    const page = await browser.join(withCode(host.links.player, (code) => encodeURIComponent(retype(code))));
    await page.close();
  }
  assert.equal(host.events({ event: "join" }).length, 2);

  const [address, code] = host.links.viewer.split("#");
  const page = await browser.open(address, { script: speakAnOldProtocolOnce });
  await page.getByLabel("Room code").fill(code.toLowerCase().replace("-", " "));
  await page.keyboard.press("Enter");
  await waitForState(page, "playing");
  assert.equal(await page.evaluate(() => performance.getEntriesByType("navigation")[0].type), "reload");
});

for (const signal of ["SIGINT", "SIGKILL"]) {
  scenario(`guests are told that the host has gone after ${signal}`, [], async (scope) => {
    const { host, browser, player } = await startGame(scope);
    const viewer = await browser.join(host.links.viewer);
    await host.stop(signal);
    for (const page of [player, viewer]) {
      await page
        .getByRole("alert")
        .getByText(/(host|streamer).*keeps trying/i)
        .waitFor();
    }
  });
}

const heldSeats = async (host) => (await host.room()).seats.map(({ guest }) => guest).filter(Boolean);

scenario("a copied tab is another guest, and the first keeps its pad", [], async (scope) => {
  const { host, browser, player, playsOn } = await startGame(scope);
  const saved = await player.evaluate(() => sessionStorage.getItem("passpad.guest"));
  const script = `sessionStorage.setItem("passpad.guest", ${JSON.stringify(saved)})`;
  await browser.join(host.links.player, { script });
  assert.equal((await host.room()).guests.length, 2);
  await playsOn();
});

scenario(
  "a one-time link moves a named guest and their seat to another browser, who then leaves",
  [],
  async (scope) => {
    const { host, browser, player } = await startGame(scope);
    const before = await heldSeats(host);
    const choose = (page, name) => page.getByRole("button", { name, exact: true }).click();
    await pressInBar(player, "Data saver");
    await player.getByRole("button", { name: "1.5 Mbit/s" }).click();
    await choose(player, "You and the room");
    await player.getByLabel("Your name").fill("<b>Zoë</b>");
    await choose(player, "Save");
    await choose(player, "You and the room");
    await player.getByRole("listitem").getByText("<b>Zoë</b>").waitFor();
    await choose(player, "Continue in another browser");
    const link = await eventually(async () => (await player.getByLabel("One-time link").inputValue()) || assert.fail());
    await player.screenshot({ path: outPath("room-dialog.png") });

    const other = await browser.join(link);
    assert.match(await endingMessage(player), /another tab or browser/);
    await setPad(other, { x: 1 });
    await host.waitForPad(1, { buttons: XINPUT.x });
    assert.deepEqual([await heldSeats(host), other.url()], [before, host.links.player]);
    assert.match(await other.locator("#saver-choices [aria-pressed=true]").textContent(), /^1.5 Mbit/);
    assert.match(await endingMessage(await browser.open(link)), /has been used/);

    await choose(other, "You and the room");
    await choose(other, "Leave");
    await host.waitFor({ event: "leave" });
    assert.deepEqual(await heldSeats(host), []);
  },
);
