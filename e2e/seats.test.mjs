import assert from "node:assert/strict";
import { startChromium } from "./rig/chromium.mjs";
import { fixedVideo, startHost } from "./rig/host.mjs";
import { AT_REST, setPad, unplugPad, XINPUT } from "./rig/pad.mjs";
import { waitForButtons } from "./rig/presses.mjs";
import { scenario } from "./rig/scenario.mjs";
import { eventually } from "./rig/wait.mjs";

const startDemo = (scope, ...flags) => startHost(scope, { flags: [...fixedVideo(90, 5), ...flags] });

const seatsOf = (host, event) => host.events({ event }).map(({ seat }) => seat);
const holders = async (host) => (await host.room()).seats.map(({ guest }) => guest);
const waitForBadge = (page, text) =>
  eventually(async () => assert.equal(await page.locator("#badge").textContent(), text));

/** Joins and holds a button, which must arrive at `seat`. */
async function sit(host, browser, seat, button) {
  const page = await browser.join(host.links.player);
  await setPad(page, { [button]: 1 });
  await host.waitForPad(seat, { buttons: XINPUT[button] });
  return { page, id: (await holders(host))[seat - 1] };
}

scenario("two pads in one browser take two seats", [], async (scope) => {
  const host = await startDemo(scope);
  const { page, id } = await sit(host, await startChromium(scope), 1, "a");
  await setPad(page, { b: 1, lx: 1 }, 1);
  await host.waitForPad(2, { ...AT_REST, buttons: XINPUT.b, lx: 32767 });
  await waitForBadge(page, "Players 1, 2");
  assert.deepEqual(await holders(host), [id, id, "", ""]);

  await setPad(page, {}, 1);
  await host.waitForPad(2, AT_REST);
  await waitForButtons(host, 1, [XINPUT.a]);
});

scenario("a pad that comes back under another index has released A, and keeps its seat", [], async (scope) => {
  const host = await startDemo(scope);
  const { page } = await sit(host, await startChromium(scope), 1, "a");
  await setPad(page, { x: 1 }, 1);
  await host.waitForPad(2, { buttons: XINPUT.x });

  await unplugPad(page, 0);
  await host.waitForPad(1, AT_REST);
  await setPad(page, { b: 1 }, 2);
  await host.waitForPad(1, { buttons: XINPUT.b });
  await waitForButtons(host, 1, [XINPUT.a, 0, XINPUT.b]);
  await waitForButtons(host, 2, [XINPUT.x]);
  assert.deepEqual([seatsOf(host, "plug"), seatsOf(host, "unplug")], [[1, 2], []]);
});

scenario("players swap with a neutral pad between and no unplug, and see their new numbers", [], async (scope) => {
  const host = await startDemo(scope);
  const browser = await startChromium(scope);
  const first = await sit(host, browser, 1, "a");
  const second = await sit(host, browser, 2, "b");
  await waitForBadge(first.page, "Player 1");
  await waitForBadge(second.page, "Player 2");

  await host.api("PUT", "/seats/1", { guest: second.id });
  await waitForBadge(first.page, "Player 2");
  await waitForBadge(second.page, "Player 1");
  await waitForButtons(host, 1, [XINPUT.a, 0, XINPUT.b]);
  await waitForButtons(host, 2, [XINPUT.b, 0, XINPUT.a]);

  await host.api("PUT", "/seats/1", { guest: "" });
  await host.waitForPad(1, AT_REST);
  assert.deepEqual(await holders(host), ["", first.id, "", ""]);
  assert.deepEqual([seatsOf(host, "plug"), seatsOf(host, "unplug")], [[1, 2], []]);
});

scenario("--hold-seats plugs pads before anyone joins, and a player takes the first of them", [], async (scope) => {
  const host = await startDemo(scope, "--hold-seats", "2");
  await eventually(() => assert.deepEqual(seatsOf(host, "plug"), [1, 2]));
  const { guests, seats } = await host.room();
  assert.deepEqual([guests, seats.map(({ plugged }) => plugged)], [[], [true, true, false, false]]);

  await sit(host, await startChromium(scope), 1, "a");
  assert.deepEqual([seatsOf(host, "plug"), seatsOf(host, "unplug")], [[1, 2], []]);
});

scenario("twenty guests who leave or are killed leave no ghost pad", [], async (scope) => {
  const plugs = (host) => [seatsOf(host, "plug"), seatsOf(host, "unplug")];
  async function expectFreed(host, guests) {
    for (const [index, { id }] of guests.entries()) {
      await host.waitFor({ event: "leave", guest: id });
      await host.waitForPad(index + 1, AT_REST);
    }
    assert.deepEqual(await holders(host), ["", ""]);
  }

  // No hold lapses on this host, so only Leave can free a seat.
  const patient = await startDemo(scope, "--seats", "2", "--away-time", "1h");
  let browser = await startChromium(scope);
  const leaver = await browser.join(patient.links.player);
  const click = (name) => leaver.getByRole("button", { name, exact: true }).click();
  await setPad(leaver, { a: 1 });
  for (let round = 0; round < 10; round++) {
    if (round > 0) await click("Join here");
    await patient.waitForPad(1, { buttons: XINPUT.a });
    const [id] = await holders(patient);
    for (const name of ["You and the room", "Leave"]) await click(name);
    await expectFreed(patient, [{ id }]);
  }
  await leaver.close();
  const held = [];
  for (const seat of [1, 2]) {
    const { page, id } = await sit(patient, browser, seat, "a");
    await page.close();
    await patient.waitFor({ event: "away", guest: id });
    await patient.waitForPad(seat, AT_REST);
    held.push(id);
  }
  assert.deepEqual(await holders(patient), held);
  assert.deepEqual(plugs(patient), [[1, 2], []]);
  assert.equal(await patient.stop("SIGINT"), 0);
  await eventually(() => assert.deepEqual(seatsOf(patient, "unplug").sort(), [1, 2]));

  const brisk = await startDemo(scope, "--seats", "2", "--away-time", "1s");
  for (let round = 1; round <= 5; round++) {
    const pair = [await sit(brisk, browser, 1, "a"), await sit(brisk, browser, 2, "b")];
    await browser.kill();
    [browser] = await Promise.all([round < 5 && startChromium(scope), expectFreed(brisk, pair)]);
  }
  assert.deepEqual(plugs(brisk), [[1, 2], []]);
  assert.equal(await brisk.stop("SIGINT"), 0);
  await eventually(() => assert.deepEqual(seatsOf(brisk, "unplug").sort(), [1, 2]));
});
