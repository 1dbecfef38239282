import assert from "node:assert/strict";
import { dismissWelcome, endingMessage, PHONE, startChromium, UPRIGHT_PHONE, waitForState } from "./rig/chromium.mjs";
import { fixedVideo, startHost } from "./rig/host.mjs";
import { AT_REST, setPad, unplugPad, XINPUT } from "./rig/pad.mjs";
import { outPath } from "./rig/paths.mjs";
import { waitForButtons } from "./rig/presses.mjs";
import { scenario } from "./rig/scenario.mjs";
import { eventually } from "./rig/wait.mjs";

const TINY = [...fixedVideo(180, 10), "--seats", "1"];

/** Runs in the page: answers each "Ready?", and keeps a count of them. */
function answerWhenAsked() {
  let wasAsked = false;
  // A held pad answers too, and sooner than a timer would see the question.
  new MutationObserver(() => {
    const button = document.querySelector("#turn-button.primary");
    const isNew = button && !wasAsked;
    wasAsked = button !== null;
    if (!isNew) return;
    sessionStorage.asked = Number(sessionStorage.asked ?? 0) + 1;
    button.click();
  }).observe(document, { subtree: true, attributeFilter: ["class"] });
}

const raiseHand = (page) => page.getByRole("button", { name: "Raise hand" }).dispatchEvent("click");

scenario("turns go A, B, C, A with a neutral pad between, whoever reloads or leaves", [], async (scope) => {
  const host = await startHost(scope, { flags: [...TINY, "--turn-length", "5s"] });
  const browser = await startChromium(scope);
  const pages = {};
  for (const name of "abx") {
    pages[name] = await browser.join(host.links.viewer, { script: answerWhenAsked });
    await setPad(pages[name], { [name]: 1, start: 1 });
  }
  const ids = host.events({ event: "join" }).map(({ guest }) => guest);
  const turns = () => host.events({ event: "turn" }).map(({ guest }) => "ABC"[ids.indexOf(guest)]);
  const waitForTurns = (order) => eventually(() => assert.equal(turns().join(""), order));

  // Frozen, the clock waits for all three to be in line.
  await host.api("POST", "/freeze");
  for (const [i, page] of Object.values(pages).entries()) {
    await raiseHand(page);
    // The notice of the freeze shows first.
    await page.getByText(`You are number ${i + 1} in the queue`).waitFor({ state: "attached" });
  }
  await host.api("DELETE", "/freeze");
  await waitForTurns("ABCA");
  await waitForButtons(host, 1, [XINPUT.a, 0, XINPUT.b, 0, XINPUT.x, 0, XINPUT.a]);
  assert.deepEqual(await pages.x.evaluate(() => [sessionStorage.asked, window.peers.length]), ["1", 1]);

  await host.api("POST", "/freeze");
  await host.api("DELETE", `/guests/${ids[1]}`);
  await pages.a.reload();
  await waitForState(pages.a, "playing");
  const { seats } = await host.api("DELETE", "/freeze");
  assert.ok(seats[0].guest === ids[0] && seats[0].turn_left_ms < 5000, JSON.stringify(seats));
  await waitForTurns("ABCAC");

  await host.api("DELETE", `/queue/${ids[0]}`);
  await eventually(async () => assert.equal((await host.room()).seats[0].turn_left_ms, 0));
  await setPad(pages.x, { y: 1 });
  await host.waitForPad(1, { buttons: XINPUT.y });
  await raiseHand(pages.a);
  await pages.a.getByText(/join the queue again in \d+ s/).waitFor();
});

scenario("an idle player gives way to a phone that answers, after one that stays silent", [], async (scope) => {
  const host = await startHost(scope, { flags: [...TINY, "--idle-time", "1s", "--ready-time", "1m"] });
  const browser = await startChromium(scope);
  const [idle, silent] = [await browser.join(host.links.player), await browser.join(host.links.player)];
  const phone = await browser.join(host.links.player, { device: PHONE });
  await setPad(idle, { lx: 0.1 });
  await host.waitForPad(1, { lx: 3277 });
  await setPad(silent, { lx: 0.1 });
  await idle.getByText("Still there?").waitFor();
  await silent.getByText("Ready?").waitFor();
  await phone.locator("[data-control=a]").tap({ force: true });
  await phone.getByText("You are number 2").waitFor();
  await host.api("PATCH", "/rules", { ready_seconds: 3 });
  await host.waitFor({ event: "skip", cause: "silent" });
  await host.api("PATCH", "/rules", { ready_seconds: 60 });

  await phone.getByText("Ready?").waitFor();
  await phone.screenshot({ path: outPath("turn-ready-phone.png") });
  await phone.locator("[data-control=b]").tap({ force: true });
  await host.waitFor({ event: "skip", cause: "idle" });
  await host.waitForPad(1, AT_REST);
  await phone.getByText("It’s your turn!").waitFor();
  await idle.getByText("Your turn is over. You were idle").waitFor();
  await silent.getByText("you lost your place").waitFor();
});

/** Runs in the page: holds each offer, and so the video, until `window.connect()`. */
function holdVideo() {
  const released = new Promise((release) => (window.connect = release));
  const { setRemoteDescription } = RTCPeerConnection.prototype;
  RTCPeerConnection.prototype.setRemoteDescription = async function (offer) {
    await released;
    return setRemoteDescription.call(this, offer);
  };
}

const screenshot = (page, name) => page.screenshot({ path: outPath(`screenshots/turn-${name}.png`) });

scenario("a guest on the queue link is asked before the picture comes, and any key answers", [], async (scope) => {
  const host = await startHost(scope, { flags: [...TINY, "--turn-length", "1m", "--ready-time", "1m"] });
  const browser = await startChromium(scope);
  const player = await browser.join(host.links.player);
  await setPad(player, { a: 1 });
  await host.waitForPad(1, { buttons: XINPUT.a });
  const { queue } = await host.api("GET", "/links");
  const page = await browser.open(queue, { device: UPRIGHT_PHONE, script: holdVideo });
  await waitForState(page, "no-picture");
  const { game } = await host.api("POST", "/freeze");
  assert.equal(await page.title(), `${game} · passpad`);

  await page.getByRole("button", { name: "Raise hand" }).focus();
  await page.keyboard.press("Enter");
  await page.getByText("You keep your place in the queue").waitFor();
  await screenshot(page, "frozen");
  await host.api("DELETE", "/freeze");
  await page.getByText("Ready? Press anything", { exact: true }).waitFor();
  await waitForState(page, "connecting");
  await screenshot(page, "connecting");
  await page.evaluate(() => window.connect());
  await page.getByText(/Ready\? Press anything within \d+ s/).waitFor();
  await waitForState(page, "playing");

  await page.keyboard.press("KeyX");
  await page.getByText("Get set!").waitFor();
  await screenshot(page, "set");
  for (const key of ["Space", "Enter"]) await page.keyboard.press(key);
  const [first, second] = host.events({ event: "join" }).map(({ guest }) => guest);
  await host.api("POST", `/guests/${first}/skip`);
  await host.waitFor({ event: "turn", guest: second });
});

scenario("a seat goes to one who waits when its pad is unplugged, and keys stop with the turn", [], async (scope) => {
  const flags = [...fixedVideo(180, 10), "--seats", "2", "--idle-time", "0"];
  const host = await startHost(scope, { flags });
  const browser = await startChromium(scope);
  const couch = await browser.join(host.links.player, { device: { viewport: UPRIGHT_PHONE.viewport } });
  const waiter = await browser.join(host.links.player, { script: answerWhenAsked });
  const [first, second] = host.events({ event: "join" }).map(({ guest }) => guest);
  for (const index of [0, 1]) {
    await setPad(couch, { a: 1 }, index);
    await host.waitForPad(index + 1, { buttons: XINPUT.a });
    await setPad(couch, {}, index);
  }
  await dismissWelcome(waiter);
  await setPad(waiter, { b: 1 });
  await waiter.getByText("You are number 1").waitFor();
  await unplugPad(couch, 0);
  await host.waitFor({ event: "turn", guest: second, seat: 1 });
  await couch.getByText("A pad of yours was unplugged").waitFor();
  await screenshot(couch, "unplugged");

  await host.api("PATCH", `/guests/${first}`, { rights: ["pad", "keyboard"] });
  await host.api("POST", `/guests/${first}/skip`);
  await couch.getByText("Your keys and mouse are paused").waitFor();
  await couch.mouse.move(100, 300);
  await screenshot(couch, "keys-paused");
  await raiseHand(couch);
  await host.waitFor({ event: "turn", guest: first, seat: 2 });
  assert.equal((await host.room()).guests[0].keys_paused, false);
});

scenario("a guest who knocks waits with no picture, and is let in or refused", [], async (scope) => {
  const host = await startHost(scope, { flags: [...TINY, "--admit", "ask"] });
  const browser = await startChromium(scope);
  const [friend, stranger] = [await browser.open(host.links.player), await browser.open(host.links.player)];
  for (const page of [friend, stranger]) await waitForState(page, "knocking");
  assert.equal(await friend.evaluate(() => document.querySelector("video").srcObject), null);
  const { knocking } = await host.room();
  const ids = await Promise.all(
    [friend, stranger].map((page) =>
      page.evaluate(() => JSON.parse(sessionStorage["passpad.guest"]).token.split(".")[0]),
    ),
  );
  assert.deepEqual(knocking.map(({ id }) => id).sort(), [...ids].sort());

  await host.api("DELETE", `/guests/${ids[1]}`);
  assert.match(await endingMessage(stranger), /not let you in/);
  await host.api("POST", `/guests/${ids[0]}/admit`);
  await waitForState(friend, "playing");
  await setPad(friend, { a: 1 });
  await host.waitForPad(1, { buttons: XINPUT.a });
});
