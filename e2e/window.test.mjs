import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { startAudio } from "./rig/audio.mjs";
import { peerCount, startChromium } from "./rig/chromium.mjs";
import { button } from "./rig/console.mjs";
import { DESKTOP, MAGENTA, startDesktop, watchForMagenta } from "./rig/desktop.mjs";
import { assertPresses } from "./rig/input-log.mjs";
import { AT_REST, setPad, XINPUT } from "./rig/pad.mjs";
import { outPath } from "./rig/paths.mjs";
import { lattice, videoSize, waitForColours } from "./rig/pixels.mjs";
import { start } from "./rig/process.mjs";
import { RATE, TONE_DB, toneLevel, tones } from "./rig/samples.mjs";
import { AUDIO, scenario } from "./rig/scenario.mjs";
import { eventually } from "./rig/wait.mjs";

const [GREEN, BLUE, PLACEHOLDER] = [
  [0, 160, 0],
  [0, 0, 200],
  [12, 14, 19],
];
const GAME = ["Game", "00a000", 40, 60, 320, 240];
const EDITOR = ["Editor", MAGENTA, 400, 300, 320, 240];
const VIEW = { viewport: { width: 320, height: 240 } };

const joinWatchful = (browser, link) => browser.join(link, { script: watchForMagenta, device: VIEW });

/** The points keep clear of the placeholder's words. */
const shows = (page, colour) => waitForColours(page, lattice([0, 0, 320, 240], 4, 2), () => colour, 12);

async function sawNoMagenta(page) {
  const { frames, magenta } = await page.evaluate(() => window.seen);
  assert.ok(frames > 0 && magenta === 0, `${magenta} of ${frames} frames showed the desktop`);
}

const isFocused = (host, wanted) => eventually(async () => assert.equal((await host.room()).focused, wanted));
const presses = (lines) => lines.filter((line) => /^(down|press) /.test(line));
const logged = (lines, last) => eventually(() => assert.equal(lines().at(-1), last));

/** A key of the streamer's own marks the end of what a program in front was sent. */
async function gotNothing(desktop, app) {
  const before = app.marks ?? 0;
  await desktop.activate(app.window);
  await desktop.xdotool("key", "F9");
  app.marks = before + 1;
  await eventually(() => assert.deepEqual(presses(app.lines()), Array(app.marks).fill("down F9")));
}

async function shareGame(scope) {
  const desktop = await startDesktop(scope);
  const editor = await desktop.open([desktop.install("editor"), ...EDITOR]);
  const game = [desktop.install("game"), ...GAME];
  const host = await desktop.share({ game });
  const browser = await startChromium(scope);
  const page = await joinWatchful(browser, host.links.player);
  await shows(page, GREEN);
  await isFocused(host, true);
  return { desktop, editor, game, host, browser, page, window: await desktop.find("Game") };
}

scenario("the desktop is not exposed when the game is minimised or closes", DESKTOP, async (scope) => {
  const { desktop, editor, game, host, browser, page, window } = await shareGame(scope);
  const viewer = await joinWatchful(browser, host.links.viewer);
  const pid = Number(host.gameLog()[0].split(" ")[1]);
  assert.equal((await host.room()).game, "game");
  await setPad(page, { a: 1 });

  for (const hide of [() => desktop.xdotool("windowminimize", window), () => process.kill(pid, "SIGKILL")]) {
    await desktop.activate(window);
    await host.waitForPad(1, { buttons: XINPUT.a });
    await shows(page, GREEN);
    await page.keyboard.down("KeyW");
    await logged(host.gameLog, "down w");
    let typing = true;
    const typist = (async () => {
      while (typing) await page.keyboard.press("KeyE");
    })();
    await logged(() => presses(host.gameLog()), "down e");
    await hide();
    await host.waitForPad(1, AT_REST);
    for (const each of [page, viewer]) await shows(each, PLACEHOLDER);
    typing = false;
    await typist;
    await page.keyboard.up("KeyW");
    await gotNothing(desktop, editor);
  }

  // This one has the game's title, claims its process, and is likely to get its window's ID.
  const impostor = await desktop.open([desktop.install("impostor"), "Game", MAGENTA, ...GAME.slice(2)], {
    CLAIM_PID: pid,
  });
  await page.keyboard.press("KeyE");
  await gotNothing(desktop, impostor);
  await desktop.open(game);
  await shows(page, GREEN);
  await host.waitForPad(1, { buttons: XINPUT.a });
  for (const each of [page, viewer]) await sawNoMagenta(each);
});

scenario("a covered window is sent whole, and input reaches it alone", DESKTOP, async (scope) => {
  const { desktop, editor, host, page, window } = await shareGame(scope);
  await desktop.xdotool("windowmove", editor.window, 200, 20);
  await desktop.activate(editor.window);
  await isFocused(host, false);
  await desktop.xdotool("windowsize", window, 400, 300);
  await eventually(async () => assert.deepEqual(await videoSize(page), [400, 300]));
  await shows(page, GREEN);
  await page.keyboard.press("KeyQ");
  // The pad's packet follows the key's, so once the pad has a seat, the host has read the key and dropped it.
  await setPad(page, { a: 1 });
  await eventually(async () => assert.ok((await host.room()).seats[0].guest));

  await desktop.xdotool("windowfocus", "--sync", window);
  await isFocused(host, true);
  await page.setViewportSize({ width: 400, height: 300 });
  await page.mouse.click(300, 120);
  for (const keys of ["Meta+KeyD", "Alt+Tab", "Alt+F4", "Shift+Tab", "Control+Alt+KeyP", "PrintScreen"]) {
    await page.keyboard.press(keys);
  }
  await page.keyboard.press("KeyZ");
  await logged(host.gameLog, "up z");
  await page.mouse.click(50, 120);
  await logged(host.gameLog, "press 1 50 120");
  const others = presses(host.gameLog()).filter((line) => !/Alt|Shift|Control|down d/.test(line));
  await assertPresses(page, others, ["down z", "press 1 50 120"], ["down z"]);
  assert.equal((await host.room()).frozen, false);

  await desktop.xdotool("windowmove", "--sync", window, 20, 280);
  await eventually(async () => {
    await page.mouse.click(60, 200);
    await page.mouse.click(61, 200);
    assert.ok(host.gameLog().includes("press 1 60 200"));
  });
  await gotNothing(desktop, editor);
  await sawNoMagenta(page);
});

scenario("a launcher that is already running starts the game, and is never shared", DESKTOP, async (scope) => {
  const desktop = await startDesktop(scope);
  for (const name of ["store", "game"]) desktop.install(name);
  const launcher = desktop.install(
    "launcher",
    `if [ -p orders ]; then echo "$1" > orders; exit; fi
    mkfifo orders
    ./store Library ${MAGENTA} 400 20 300 200 &
    read order < orders
    ./store Launching ${MAGENTA} 100 100 600 400 &
    read go
    ./game ${GAME.join(" ")} &
    read go
    ./editor Later ${MAGENTA} 100 100 600 400 &
    read go`,
  );
  const running = start(scope, launcher, [], desktop.screen.env);
  await desktop.find("Library");
  const host = await desktop.share({ game: [launcher, "7"] });
  const page = await joinWatchful(await startChromium(scope), host.links.player);
  await desktop.find("Launching");
  await desktop.open([desktop.install("editor"), "Game", ...EDITOR.slice(1)]);
  await shows(page, PLACEHOLDER);

  running.stdin.write("\n");
  await shows(page, GREEN);
  await isFocused(host, true);
  await page.keyboard.press("KeyE");
  await logged(running.lines, "up e");
  running.stdin.write("\n");
  await desktop.activate(await desktop.find("Later"));
  await isFocused(host, false);
  await shows(page, GREEN);
  await sawNoMagenta(page);
});

scenario(
  "voice chat does not echo, though the game's processes leave their parent",
  [...DESKTOP, ...AUDIO],
  async (scope) => {
    const desktop = await startDesktop(scope);
    const [audio, speakers] = [await startAudio(scope), await startAudio(scope)];
    audio.play({ left: [1000], right: [1000] });
    writeFileSync(join(desktop.folder, "tone"), tones([440], [440]));
    desktop.install("game");
    const script = desktop.install(
      "play",
      `(while cat tone; do :; done | setsid pacat --raw --format=float32le --rate=${RATE} --latency-msec=200 &)
    (setsid ./game ${GAME.join(" ")} &)`,
    );
    const host = await desktop.share({ game: [script], audio });
    await shows(await (await startChromium(scope, { speakers })).join(host.links.player), GREEN);

    const levels = async (server) => {
      const samples = await server.record(1);
      return [440, 1000].map((hertz) => toneLevel(samples, "left", hertz) - TONE_DB);
    };
    const chat = await eventually(async () => {
      const [game, chat] = await levels(speakers);
      assert.ok(Math.abs(game) < 3, `guests hear the game at ${game} dB`);
      return chat;
    });
    assert.ok(chat < -40, `guests hear the chat at ${chat} dB`);
    await eventually(async () => {
      for (const level of await levels(audio)) assert.ok(Math.abs(level) < 3, `the streamer hears ${level} dB`);
    });
  },
);

const asked = (host) => eventually(async () => (await host.room()).questions[0] ?? assert.fail("nothing is asked"));

scenario("a game is shared again after a restart, and an editor that it opens needs a yes", DESKTOP, async (scope) => {
  const desktop = await startDesktop(scope);
  const [path, order] = await desktop.installObedient("game");
  const opener = desktop.install("xdg-open", `${desktop.install("viewer")} "$@" &`);
  const options = { game: [path, ...GAME], state: scope.folder() };
  const first = await desktop.share(options);
  const window = await desktop.find("Game");
  await eventually(async () => assert.equal((await first.room()).waiting, ""));
  await first.stop();
  const host = await desktop.share(options);
  const page = await joinWatchful(await startChromium(scope), host.links.player);
  await shows(page, GREEN);
  assert.equal(await desktop.find("Game"), window);

  order(`run ${opener} ${EDITOR.join(" ")}`);
  await desktop.activate(await desktop.find("Editor"));
  await isFocused(host, false);
  await shows(page, GREEN);
  order("close");
  await shows(page, PLACEHOLDER);
  const { id, text } = await asked(host);
  assert.match(text, /"Editor"/);
  await sawNoMagenta(page);
  await host.api("POST", `/questions/${id}`);
  await shows(page, [255, 0, 255]);
});

scenario("a game's new window takes the place of the one that it closes", DESKTOP, async (scope) => {
  const desktop = await startDesktop(scope);
  const [path, order] = await desktop.installObedient("game");
  await desktop.open([path, ...GAME]);
  const host = await desktop.share({ source: "window:Game" });
  const page = await joinWatchful(await startChromium(scope), host.links.player);
  await isFocused(host, true);
  order("open Game 0000c8");
  await isFocused(host, false);
  await shows(page, GREEN);
  order("close");
  await shows(page, BLUE);
  assert.deepEqual((await host.room()).questions, []);
});

scenario("a browser's other windows are neither seen nor heard", [...DESKTOP, ...AUDIO], async (scope) => {
  const desktop = await startDesktop(scope);
  const [audio, speakers] = [await startAudio(scope), await startAudio(scope)];
  const [path, order] = await desktop.installObedient("chromium");
  const browser = await desktop.open([path, ...GAME], audio.env);
  const host = await desktop.share({ source: "window:Game", audio });
  const page = await (await startChromium(scope, { speakers })).join(host.links.player, {
    script: watchForMagenta,
    device: VIEW,
  });
  const hears = (wanted) =>
    eventually(async () => {
      const level = toneLevel(await speakers.record(1), "left", 440) - TONE_DB;
      assert.ok(wanted ? Math.abs(level) < 3 : level < -40, `guests hear it at ${level} dB`);
    });
  const tone = join(desktop.folder, "tone");
  writeFileSync(tone, tones([440], [440]));
  order(`run while cat ${tone}; do :; done | pacat --raw --format=float32le --rate=${RATE} --latency-msec=200`);
  await shows(page, GREEN);
  await hears(true);

  order(`open Call ${MAGENTA}`);
  await hears(false);
  await host.api("POST", `/questions/${(await asked(host)).id}`);
  await hears(true);
  order("close");
  await shows(page, PLACEHOLDER);
  await hears(false);

  await browser.stop();
  await desktop.open([path, "Game mail", MAGENTA, ...GAME.slice(2)]);
  await eventually(async () => assert.match((await asked(host)).text, /"Game mail"/));
  order("open Game 0000c8");
  await shows(page, BLUE);
  await sawNoMagenta(page);
});

scenario("rights change mid-game, and hold after a reload", DESKTOP, async (scope) => {
  const { host, page } = await shareGame(scope);
  const { guest } = await host.waitFor({ event: "join" });
  await setPad(page, { a: 1 });
  await host.waitForPad(1, { buttons: XINPUT.a });
  await page.keyboard.down("KeyW");
  await logged(host.gameLog, "down w");

  await host.api("PATCH", `/guests/${guest}`, { rights: ["pad"] });
  await logged(host.gameLog, "up w");
  await host.waitForPad(1, { buttons: XINPUT.a });
  const early = presses(host.gameLog());
  await assertPresses(page, early, ["down w"]);
  await page.keyboard.up("KeyW");
  await page.keyboard.press("KeyM");
  await page.reload();
  await eventually(async () => {
    await setPad(page, { b: 1 });
    assert.equal(host.events({ event: "pad" }).at(-1).buttons, XINPUT.b);
  });
  await page.keyboard.press("KeyM");
  await setPad(page, { y: 1 }); // marks the end of what the host has read
  await host.waitForPad(1, { buttons: XINPUT.y });

  await host.api("PATCH", `/guests/${guest}`, { rights: ["pad", "keyboard", "mouse"] });
  await page.locator("#lock-button:not([hidden])").waitFor({ state: "attached" }); // the page knows its new rights
  await page.keyboard.press("KeyE");
  await logged(host.gameLog, "up e");
  await assertPresses(page, presses(host.gameLog()).slice(early.length), ["down e"]);
  assert.equal(await peerCount(page), 1);
});

scenario(
  "the panic key stops three guests with the game in front, and only the streamer resumes",
  DESKTOP,
  async (scope) => {
    const { desktop, host, browser, page } = await shareGame(scope);
    const pages = [page, await browser.join(host.links.player), await browser.join(host.links.player)];
    const allPads = (state) => Promise.all([1, 2, 3].map((seat) => host.waitForPad(seat, state)));
    for (const each of pages) await setPad(each, { a: 1, lx: 1 });
    await allPads({ buttons: XINPUT.a });
    await page.keyboard.down("KeyW");
    await logged(host.gameLog, "down w");

    await desktop.xdotool("key", "ctrl+alt+p");
    await allPads(AT_REST);
    await eventually(() => assert.ok(host.gameLog().includes("up w")));
    for (const each of pages) await each.keyboard.press("Control+Alt+KeyR");
    await desktop.xdotool("key", "F9");
    await logged(host.gameLog, "up F9");
    const { frozen, guests } = await host.room();
    assert.deepEqual([frozen, guests.length, host.gameLog().includes("down r")], [true, 3, false]);

    await desktop.xdotool("key", "ctrl+alt+r");
    await allPads({ buttons: XINPUT.a });
    assert.deepEqual(host.events({ event: "leave" }), []);
  },
);

scenario("the source changes while a guest watches and holds a key", DESKTOP, async (scope) => {
  const desktop = await startDesktop(scope);
  const other = await desktop.open([desktop.install("other"), "Other", "0000c8", 400, 300, 320, 240]);
  const game = await desktop.open([desktop.install("game"), ...GAME]);
  const host = await desktop.share({ source: "none" });
  const page = await joinWatchful(await startChromium(scope), host.links.player);
  await shows(page, PLACEHOLDER);
  const sources = await host.api("GET", "/sources");
  assert.deepEqual(
    sources.map(({ id }) => id).sort(),
    ["demo", "screen:1", `window:${other.window}`, `window:${game.window}`].sort(),
  );
  const { api, token } = host.ready;
  for (const { id } of sources) {
    const reply = await fetch(`${api}/sources/${id}/thumbnail`, { headers: { Authorization: `Bearer ${token}` } });
    assert.equal(reply.headers.get("Content-Type"), "image/jpeg", `${id}: ${await reply.text()}`);
  }

  await host.api("PUT", "/source", { id: `window:${game.window}` });
  await shows(page, GREEN);
  await assert.rejects(host.api("PUT", "/source", { id: "window:1" }), /has closed/);
  await isFocused(host, true);
  await page.keyboard.down("KeyW");
  await logged(game.lines, "down w");
  await host.api("PUT", "/source", { id: `window:${other.window}`, keep_rights: true });
  await logged(game.lines, "up w");
  await shows(page, BLUE);
  await desktop.activate(other.window);
  await isFocused(host, true);
  await page.keyboard.press("KeyE");
  await eventually(() => assert.ok(other.lines().includes("up e")));
  await page.keyboard.up("KeyW");
  await assertPresses(page, presses(game.lines()), ["down w"]);
  await assertPresses(page, presses(other.lines()), ["down e"], ["down w", "down e"]);

  await host.api("PUT", "/source", { id: "demo" });
  await eventually(async () => assert.ok((await videoSize(page))[0] > 320));

  // On a whole screen too, the streamer's keys are not a guest's.
  await host.api("PUT", "/source", { id: "screen:1", keep_rights: true });
  await page.keyboard.press("Control+Alt+KeyP");
  await page.keyboard.press("KeyZ");
  await logged(other.lines, "up z");
  assert.ok(!other.lines().includes("down p"));
  await eventually(async () => assert.ok((await page.evaluate(() => window.seen.magenta)) > 0));
});

scenario("a saved link opens the same program after a restart, and no other", DESKTOP, async (scope) => {
  const desktop = await startDesktop(scope);
  const state = scope.folder();
  const codes = [];
  for (const name of ["game", "game", "impostor"]) {
    const app = await desktop.open([desktop.install(name), ...GAME]);
    const host = await desktop.share({ state, source: "window:GAM" });
    codes.push(host.links.player.replace(/:\d+/, ""));
    await host.stop();
    await app.stop();
  }
  assert.equal(codes[0], codes[1]);
  assert.notEqual(codes[1], codes[2]);
});

scenario("Back to the game stands out while controls are paused, and brings them back", DESKTOP, async (scope) => {
  const { desktop, editor, host, browser, page } = await shareGame(scope);
  const consolePage = await browser.open(host.ready.console, { device: { viewport: { width: 1280, height: 800 } } });
  const back = button(consolePage, "Back to the game");
  await setPad(page, { a: 1 });
  await host.waitForPad(1, { buttons: XINPUT.a });
  await desktop.activate(editor.window);
  await host.waitForPad(1, AT_REST);
  await back.and(consolePage.locator(".primary")).waitFor();
  await consolePage.screenshot({ path: outPath("back-to-the-game.png") });
  await back.click();
  await host.waitForPad(1, { buttons: XINPUT.a });
  await back.and(consolePage.locator(":not(.primary)")).waitFor();
});
