import assert from "node:assert/strict";
import { describe } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { pageState, startChromium, waitForState } from "./rig/chromium.mjs";
import { startInternet } from "./rig/nat.mjs";
import { setPad, XINPUT } from "./rig/pad.mjs";
import { plays, startRemoteHost } from "./rig/remote.mjs";
import { NAT, scenario } from "./rig/scenario.mjs";
import { eventually } from "./rig/wait.mjs";

// Seat 1 stays free, so a guest who came back as a newcomer would take that one.
const SEAT = 2;

/** A host on a public address, and a player behind a router: at the end of a shaped line, if `path` is given. */
async function startGame(scope, path) {
  const internet = await startInternet(scope);
  const [server, router, state] = [await internet.addServer(), await internet.addRouter(), scope.folder()];
  const machine = await (path ? router.addDistantMachine(path) : router.addMachine());
  const startHost = () => startRemoteHost(scope, server, { state });
  const host = await startHost();
  const browser = await startChromium(scope, { machine });
  const page = await browser.join(host.links.player);
  const { guest } = await host.waitFor({ event: "join" });
  await plays(host, page, 1);
  await host.api("PUT", `/seats/${SEAT}`, { guest });
  await plays(host, page, SEAT);

  return {
    ...{ internet, router, machine, host, browser, page, guest, startHost },

    /** Holds a button and a stick while `trouble` begins, and sees the game let go of them. */
    async interrupt(trouble) {
      await setPad(page, { a: 1, lx: 1 });
      await host.waitForPad(SEAT, { buttons: XINPUT.a });
      await trouble();
      await host.waitForPad(SEAT, { buttons: 0, lx: 0 });
    },

    async isBack(at = host) {
      await plays(at, page, SEAT);
      await eventually(async () => {
        const { guests } = await at.room();
        assert.deepEqual(
          guests.map(({ id, seats, away }) => ({ id, seats, away })),
          [{ id: guest, seats: [SEAT], away: false }],
        );
      });
      assert.deepEqual(at.events({ event: "unplug" }), []);
      assert.equal(at.events({ event: "plug", seat: SEAT }).length, 1);
    },
  };
}

const count = (host, event) => host.events({ event }).length;

describe("a guest gets their seat back", { concurrency: 3 }, () => {
  scenario("after each of 20 drops in a row, at 300 ms round trip", NAT, async (scope) => {
    const { router, machine, host, page, interrupt, isBack } = await startGame(scope, { delay: 150 });
    for (let drop = 1; drop <= 20; drop++) {
      await interrupt(() => machine.set({ down: 1 }));
      await waitForState(page, "reconnecting");
      if (drop % 2 === 0) await router.renumber(); // so that the old connection cannot just carry on
      await machine.set({ down: 0 });
      await waitForState(page, "playing");
    }
    await isBack();
    assert.equal(count(host, "leave"), 0);
  });

  scenario("after their page was frozen for a minute, with its sockets cut", NAT, async (scope) => {
    const { router, host, page, guest, interrupt, isBack } = await startGame(scope);
    const devtools = await page.context().newCDPSession(page);
    // The debugger stops every script and timer, and tells the page nothing: so does a phone.
    await devtools.send("Debugger.enable");
    await interrupt(() => devtools.send("Debugger.pause"));
    await router.block("meta l4proto tcp reject with tcp reset", "drop");
    await sleep(60_000);
    await host.waitFor({ event: "leave", guest });
    await router.renumber();
    await router.block();
    await devtools.send("Debugger.disable");
    await isBack();
  });

  scenario("after a reload, and then a blackout of 15 s", NAT, async (scope) => {
    const { machine, host, page, guest, interrupt, isBack } = await startGame(scope, { delay: 10 });
    await interrupt(() => page.reload());
    await isBack();

    const [aways, backs] = [count(host, "away"), count(host, "back")];
    await interrupt(() => machine.set({ down: 1 }));
    await setPad(page);
    const pads = count(host, "pad");
    await sleep(15_000);
    assert.equal(await pageState(page), "reconnecting");
    assert.match(await page.locator("body").innerText(), /reconnecting|waiting/i);
    assert.equal(host.events({ event: "away", guest }).length, aways + 1);
    await machine.set({ down: 0 });
    await isBack();
    const stale = host.events({ event: "pad" }).slice(pads);
    assert.ok(!stale.some(({ buttons }) => buttons & XINPUT.a), "a button from before the blackout was pressed again");
    assert.ok(count(host, "back") > backs);
    assert.equal(count(host, "leave"), 0);
  });

  scenario("after moving to another network, and after their router's address changed", NAT, async (scope) => {
    const { internet, router, machine, host, interrupt, isBack } = await startGame(scope);
    const mobile = await internet.addRouter({ symmetric: true });
    await interrupt(() => router.block("drop"));
    await mobile.adopt(machine);
    await isBack();
    await mobile.renumber();
    await isBack();
    assert.equal(count(host, "leave"), 0);
  });

  scenario("after the host was killed, and the old links work again", NAT, async (scope) => {
    const { host, browser, page, startHost, isBack } = await startGame(scope);
    await host.stop("SIGKILL");
    await waitForState(page, "reconnecting");
    const again = await startHost();
    await isBack(again);
    assert.deepEqual(again.links, host.links);
    await plays(again, await browser.join(host.links.player), 1);
    await browser.join(host.links.viewer);
  });
});
