import assert from "node:assert/strict";
import { endingMessage, startChromium, UPRIGHT_PHONE, waitForState } from "./rig/chromium.mjs";
import { button, closeSheets, region, roomHas, sheet } from "./rig/console.mjs";
import { fixedVideo, startHost } from "./rig/host.mjs";
import { AT_REST, rumbles, setPad, XINPUT } from "./rig/pad.mjs";
import { outPath } from "./rig/paths.mjs";
import { freePorts } from "./rig/ports.mjs";
import { start } from "./rig/process.mjs";
import { scenario } from "./rig/scenario.mjs";
import { eventually } from "./rig/wait.mjs";

const TINY = fixedVideo(180, 10);
const DESKTOP = { viewport: { width: 1440, height: 900 }, permissions: ["clipboard-read", "clipboard-write"] };
const HOSTILE = `<img src=x>\x1b[2J\u202e${"W".repeat(10_000)}`;
const HARMLESS = `<img src=x>[2J${"W".repeat(18)}`;

/** A page's script that joins under any name, whatever the page itself would allow. */
const named = (name) => `{
  const send = WebSocket.prototype.send;
  WebSocket.prototype.send = function (text) {
    const message = JSON.parse(text);
    send.call(this, message.type === "join" ? JSON.stringify({ ...message, name: ${JSON.stringify(name)} }) : text);
  };
}`;

const secretOf = (link) => new URL(link).hash.slice(1);

/** Reaches a control by Tab alone, and presses a key on it. */
async function tabTo(control, key = "Enter") {
  await control.waitFor();
  // With no key between them, two presses would be a double one, whose second half the page drops.
  await control.page().keyboard.press("Shift+Tab");
  for (let tabs = 0; !(await control.evaluate((element) => element === document.activeElement)); tabs++) {
    assert.ok(tabs < 100, `Tab never reaches ${control}`);
    await control.page().keyboard.press("Tab");
  }
  await control.and(control.page().locator(":not([data-settling])")).waitFor(); // one that has just changed takes no key
  await control.page().keyboard.press(key);
}

async function assertShownAsText(page, video) {
  await page.getByText(HARMLESS).first().waitFor();
  await page.screenshot({ path: outPath(video) });
  assert.equal(await page.locator("img[src=x]").count(), 0);
  const spills = (element) => element.scrollWidth > element.clientWidth;
  for (const part of ["html", "main"]) assert.equal(await page.locator(part).evaluate(spills), false, part);
}

scenario("the streamer runs the room from the console, by keyboard and by clicks", [], async (scope) => {
  const host = await startHost(scope, { flags: [...TINY, "--admit", "ask", "--seats", "3", "--idle-time", "0"] });
  const browser = await startChromium(scope);
  const page = await browser.open(host.ready.console, { device: DESKTOP });
  await page.locator(".screen.fresh").waitFor();
  assert.ok(!page.url().includes("#"));
  await page.reload();

  const ada = await browser.open(host.links.player, { script: named("Ada") });
  await tabTo(button(page, "Admit"));
  await waitForState(ada, "playing");
  const stranger = await browser.join(host.links.viewer, { script: named(HOSTILE) });
  const [adaID, strangerID] = host.events({ event: "join" }).map(({ guest }) => guest);
  const seat = (number) => page.getByRole("listitem", { name: `Seat ${number}` });
  await setPad(ada, { a: 1 });
  await seat(1).locator("[data-control=a].on").waitFor();
  await page.reload();
  await seat(1).locator("[data-control=a].on").waitFor();
  await button(seat(1), "Buzz").click();
  await eventually(async () => assert.ok((await rumbles(ada)).some((effect) => effect.weakMagnitude === 1)));

  await button(seat(2), "Give").click();
  await page.keyboard.type("IMG");
  await tabTo(button(page, "Give the seat"));
  await tabTo(button(seat(2), "Swap"));
  await tabTo(button(page, "Swap with seat 1"));
  await button(seat(3), "Lock").click();
  await roomHas(host, ({ seats }) => [seats[0].guest, seats[1].guest, seats[2].locked], [strangerID, adaID, true]);

  // A guest's sheet outlasts updates, asks before it gives the keyboard, and leaves Freeze in reach.
  await tabTo(button(region(page, "Who is here"), /^Ada/));
  await host.waitForPad(2, { buttons: XINPUT.a });
  await tabTo(page.getByLabel("Keyboard"), "Space");
  await page.getByRole("dialog", { name: "Give Ada the keyboard?" }).waitFor();
  await page.keyboard.press("Enter");
  assert.deepEqual((await host.room()).guests[0].rights, ["pad"]);

  // A yes for the game is none for a whole screen, which the host's reply here says has taken its place.
  await tabTo(page.getByLabel("Keyboard"), "Space");
  await button(page, "Give the keyboard").waitFor();
  const source = { ...(await host.room()).source, id: "screen:1", whole_screen: true };
  await page.route("**/api/room", async (route) => route.fulfill({ json: { ...(await host.room()), source } }));
  const warning = page.getByText("Guests see this whole screen");
  await warning.waitFor();
  await tabTo(button(page, "Give the keyboard"));
  await page.getByText("You share something else now").waitFor();
  assert.deepEqual((await host.room()).guests[0].rights, ["pad"]);
  await page.unrouteAll({ behavior: "wait" });
  await warning.waitFor({ state: "detached" });

  await tabTo(page.getByLabel("Keyboard"), "Space");
  await tabTo(button(page, "Give the keyboard"));
  await roomHas(host, ({ guests }) => guests[0].rights, ["pad", "keyboard"]);
  await host.api("PATCH", `/guests/${adaID}`, { approved: true });
  await page.getByText("The overlay calls them “Ada”").waitFor();
  assert.equal(await page.locator(":focus").getAttribute("aria-label"), "Keyboard");
  await button(page, /^Freeze/).dblclick({ delay: 100 });
  await host.waitForPad(2, AT_REST);
  await tabTo(button(page, /^Resume/));
  await host.waitForPad(2, { buttons: XINPUT.a });
  await sheet(page).getByLabel("A", { exact: true }).click();
  await host.waitForPad(2, AT_REST);
  assert.deepEqual((await host.room()).guests[0].own_withhold, ["a"]);
  assert.ok(await sheet(page).getByLabel("Guide").isDisabled());
  await page.getByLabel("Keep keys between turns").check();
  await roomHas(host, ({ guests }) => guests[0].keep_keys, true);
  await page.keyboard.press("Escape");
  await button(page, /^Blank/).click();
  await page.getByText("Guests see a card").waitFor();
  await page.keyboard.press("Control+Alt+B");
  await host.waitFor({ event: "blank", blank: false });

  await button(page, "Audience").click();
  await page.getByLabel("Turn length").fill("60 min"); // so that no turn ends by itself on a slow machine
  await page.keyboard.press("Enter");
  await roomHas(host, ({ rules }) => rules.turn_seconds, 3600);
  await page.keyboard.press("Escape");

  await button(page, "Links and QR").click();
  const play = region(page, "Play link");
  await button(play, "Copy").click();
  await eventually(async () =>
    assert.equal(await page.evaluate(() => navigator.clipboard.readText()), host.links.player),
  );
  for (const link of ["play", "watch", "moderator", "overlay", "console"]) {
    assert.ok(!(await page.content()).includes(secretOf(host.ready[link])), link);
  }
  await button(play, "Replace").click();
  await button(sheet(page), "Replace").click();
  await page.getByText("Play link replaced").waitFor();
  await button(play, "Show").click();
  await play.getByText((await host.waitFor({ event: "links" })).play).waitFor();
  await eventually(async () => assert.ok(await play.getByRole("img").evaluate((code) => code.naturalWidth)));
  await page.keyboard.press("Escape");

  await button(page, "Audience").click();
  await button(page, "Single-use invites").click();
  await page.getByLabel("Name", { exact: true }).fill("Cy");
  await page.keyboard.press("Enter");
  await button(page, "Show").click();
  await browser.join(await sheet(page).locator("code").innerText());
  await closeSheets(page);
  await button(region(page, "Who is here"), /^Cy/).click();
  await button(page, "Add to the queue").click();
  await page.keyboard.press("Escape");
  await page.getByRole("timer").first().waitFor();

  // A command names its guest, and a locked seat says why it stays.
  await host.api("POST", "/seats/2/lock");
  await button(seat(2), "Skip Ada").click();
  await page.locator(".toast", { hasText: "locked" }).waitFor();
  await host.api("DELETE", "/seats/2/lock");
  await button(page, "Next turn for Cy").waitFor();

  const overlay = await browser.open(host.ready.overlay);
  await overlay.locator(".live .queue", { hasText: "Cy" }).waitFor();
  await overlay.getByRole("timer").first().waitFor();
  assert.doesNotMatch(await overlay.locator("main").innerText(), /img/);
  await host.api("PATCH", `/guests/${strangerID}`, { approved: true });
  await assertShownAsText(overlay, "overlay.png");
  await assertShownAsText(page, "console.png");
  await page.setViewportSize(UPRIGHT_PHONE.viewport);
  await assertShownAsText(page, "console-phone.png");
  assert.ok(host.log().includes(`Joined: ${HARMLESS}\n`) && host.log().includes("Knocking: Ada\n"), host.log());
  for (const text of ["\x1b", "\u202e", host.ready.token]) assert.ok(!host.log().includes(text));

  await button(region(page, "Who is here"), /^<img/).click();
  await button(sheet(page), "Ban").click();
  await button(sheet(page), "Ban").click();
  assert.match(await endingMessage(stranger), /banned/);
  await button(page, "Audience").click();
  await button(page, "Bans").click();
  await button(page, "Lift the ban").click();
  await page.getByText("Nobody is banned.").waitFor();
  await closeSheets(page);

  // More guests than one machine can play: the host's own reply, with a guest repeated.
  const room = await host.room();
  const crowd = Array.from({ length: 2000 }, (_, i) => ({
    ...room.guests[0],
    id: `g${i}`,
    name: `Fan ${i}`,
    seats: [],
  }));
  await page.route("**/api/room", (route) => route.fulfill({ json: { ...room, guests: crowd } }));
  await page.getByText("and 1,950 more").waitFor();
  await page.getByLabel("Search guests").fill("fan 1999");
  assert.equal(await region(page, "Who is here").getByRole("listitem").count(), 1);
  await page.unrouteAll({ behavior: "wait" });

  await host.stop();
  await page.getByText("passpad has stopped").waitFor();
});

scenario("a moderator works through a hub, which reaches no console, and outlasts a restart", [], async (scope) => {
  const [hubPort, consolePort, port] = await freePorts(3);
  const hub = `http://127.0.0.1:${hubPort}`;
  const folders = { XDG_STATE_HOME: scope.folder(), XDG_CONFIG_HOME: scope.folder() };
  start(scope, "passpad", ["hub", "--listen", `127.0.0.1:${hubPort}`], folders);
  const flags = [...TINY, "--admit", "ask", "--console", `127.0.0.1:${consolePort}`];
  const options = { flags, port, state: scope.folder() };
  const host = await startHost(scope, options);
  const browser = await startChromium(scope);
  await eventually(() => fetch(hub));

  const page = await browser.open(host.ready.console, { device: DESKTOP });
  await button(page, "Invite over the internet").click();
  await button(page, "Advanced setup").click();
  await tabTo(page.getByText("Through a hub", { exact: true }));
  await page.getByLabel("Hub address").fill(hub);
  await region(page, "This will contact").getByText(hub).waitFor();
  assert.deepEqual((await host.api("GET", "/reach")).settings, {});
  await button(page, "Connect and save").click();
  await page.getByText("Hub: connected.").waitFor();
  const links = await host.api("GET", "/links");
  assert.ok(links.moderator.startsWith(hub), links.moderator);

  const headers = { Authorization: `Bearer ${host.ready.token}` };
  for (const base of [host.links.player, links.play, hub]) {
    for (const path of ["api/room", "console.js", "overlay.js", "overlay/state", "metrics"]) {
      assert.equal((await fetch(new URL(path, base), { headers })).status, 404, `${path} at ${base}`);
    }
    assert.equal((await fetch(new URL("api/freeze", base), { method: "POST", headers })).status, 405);
  }

  const phone = await browser.open(links.moderator, { device: UPRIGHT_PHONE });
  phone.on("dialog", (question) => question.accept());
  const stranger = await browser.open(host.links.player, { script: named(HOSTILE) });
  await assertShownAsText(phone, "moderator.png");
  await button(phone, "Admit").tap();
  await waitForState(stranger, "playing");
  await host.api("PUT", "/seats/1", { guest: (await host.waitFor({ event: "join" })).guest });
  await button(phone, "Skip").tap();
  await host.waitFor({ event: "skip", seat: 1 });
  await button(region(phone, "Guests"), "Remove").tap();
  assert.match(await endingMessage(stranger), /sent you out/);

  const overlay = await browser.open(links.overlay);
  const before = await overlay.locator("main.live").innerText();
  await host.stop();
  await phone.getByText("Reconnecting").waitFor();
  assert.equal(await overlay.locator("body").innerText(), before);
  const again = await startHost(scope, options);
  await button(phone, "Freeze all input").tap();
  await again.waitFor({ event: "freeze", frozen: true });
  await overlay.locator("main.live").getByText("Controls paused").waitFor();
  // A browser that has never had a token gets nothing. The one that has comes back by itself, and by a bookmark.
  const bookmark = page.url();
  const another = await browser.open(bookmark);
  await another.getByText("This browser is not signed in").waitFor();
  await page.locator("[data-state=Frozen]").waitFor();
  await page.evaluate(() => sessionStorage.clear());
  await page.goto(bookmark);
  await button(page, /^Resume/).click();
  await again.waitFor({ event: "freeze", frozen: false });

  await again.api("POST", "/links/moderator");
  await phone.getByText("has been replaced").waitFor();

  const knocker = await browser.open(again.links.player);
  await waitForState(knocker, "knocking");
  await button(page, "End the night").click();
  await button(sheet(page), "End the night").click();
  await page.getByText("The night is over").waitFor();
  assert.match(await endingMessage(knocker), /ended the game night/);
  await eventually(() => assert.throws(() => process.kill(again.pid, 0)));
});
