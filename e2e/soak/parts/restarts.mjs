import assert from "node:assert/strict";
import { atMost, figure } from "../../bench/figures.mjs";
import { startAudio } from "../../rig/audio.mjs";
import { watchBarcode } from "../../rig/barcode.mjs";
import { peerCount, startChromium } from "../../rig/chromium.mjs";
import { MAGENTA, watchForMagenta } from "../../rig/desktop.mjs";
import { startHost } from "../../rig/host.mjs";
import { compile, run, start } from "../../rig/process.mjs";
import { isStereo, levelsOf, listen } from "../../rig/samples.mjs";
import { withScope } from "../../rig/scope.mjs";
import { startScreen } from "../../rig/screen.mjs";
import { eventually } from "../../rig/wait.mjs";
import { FLAGS, frameArrives, padArrives, SIZE, SMALL_VIEW, secondsTaken } from "../common.mjs";
import { installGame } from "../game.mjs";

export const title = () => "The game, the sound server and the X server, each killed and restarted mid-play";

const SOURCES = { screen: "screen", window: "window:probe", game: undefined };
const PRIVATE_HERTZ = 3000;
const INAUDIBLE_DB = -40;
/** The probe's own purples reach 183 in red and blue, and the other program's magenta has 255. */
const ABOVE_SCENERY = 220;

export async function measure(_, { source }) {
  const figures = [];
  for (const kind of source ? [source] : Object.keys(SOURCES)) {
    figures.push(...(await withScope((scope) => restartEach(scope, kind))));
  }
  return figures;
}

async function restartEach(scope, kind) {
  let screen = await startScreen(scope, ...SIZE);
  let audio = await startAudio(scope);
  const env = { ...screen.env, ...audio.env };
  const xdotool = (...words) => run("xdotool", words, { env });
  const game = await installGame(scope);
  async function startGame() {
    start(scope, game.command, [], env);
    await eventually(() => xdotool("search", "--onlyvisible", "--name", "^probe$", "getwindowgeometry"));
  }
  if (kind !== "game") await startGame();
  const flags = [...FLAGS, "--allow", "pad,keyboard,mouse"];
  const shared = kind === "game" ? { game: [game.command] } : { source: SOURCES[kind] };
  const host = await startHost(scope, { screen, audio, flags, ...shared });
  const speakers = await startAudio(scope);
  const browser = await startChromium(scope, { speakers });
  const script = `(${watchBarcode})(); (${watchForMagenta})(${ABOVE_SCENERY});`;
  const page = await browser.join(host.links.player, { script, device: SMALL_VIEW });

  let step = 0;
  async function keysAndMouseArrive() {
    const before = game.presses();
    await eventually(async () => {
      await page.keyboard.press("KeyA");
      assert.ok(game.presses() > before, "the guest's keys do not reach the game");
    });
    await screen.pointAt(SIZE[0] - 1, SIZE[1] - 1);
    await eventually(async () => {
      await page.mouse.move(150 + (step++ % 10), 90);
      assert.match(await xdotool("getmouselocation"), /^x:2\d\d /, "the guest's mouse does not move the pointer");
    });
  }
  const everythingArrives = () =>
    Promise.all([frameArrives(page), listen(speakers, isStereo), padArrives(host, page), keysAndMouseArrive()]);
  const goesSilent = () =>
    listen(speakers, (level) => assert.ok(level("left", 440) < INAUDIBLE_DB, "the game is still heard"));

  // All that is not the game is private, unless the whole screen is shared.
  const exposed = { keys: 0, decibels: Number.NEGATIVE_INFINITY };
  const chat = () => kind !== "screen" && audio.play({ left: [PRIVATE_HERTZ], right: [] });
  async function eavesdrop() {
    exposed.decibels = Math.max(exposed.decibels, levelsOf(await speakers.record(1))("left", PRIVATE_HERTZ));
  }
  /** Another program takes the game's title and place, while the guest types and clicks. */
  const impersonate = () =>
    withScope(async (scope) => {
      const stranger = start(scope, await compile("app.c"), ["probe", MAGENTA, 0, 0, ...SIZE].map(String), env);
      await eventually(() => xdotool("search", "--onlyvisible", "--name", "^probe$"));
      for (let round = 0; round < 2; round++) {
        await page.keyboard.press("KeyA");
        await page.mouse.click(160, 90);
        await eavesdrop();
      }
      exposed.keys += stranger.lines().filter((line) => /^(down|press) /.test(line)).length;
    });
  async function restartGame() {
    await goesSilent();
    if (kind !== "screen") await impersonate();
    await startGame();
  }

  const restarts = {
    "the game": async () => {
      game.kill();
      await restartGame();
    },
    "the sound server": async () => {
      await audio.server.stop("SIGKILL");
      await Promise.all([goesSilent(), frameArrives(page), padArrives(host, page)]);
      audio = await startAudio(scope, audio);
      chat();
    },
    "the X server": async () => {
      await screen.server.stop("SIGKILL");
      await goesSilent();
      screen = await startScreen(scope, ...SIZE, env.DISPLAY);
      await restartGame();
    },
  };
  chat();
  await everythingArrives();
  const figures = [];
  for (const [victim, restart] of Object.entries(restarts)) {
    await page.keyboard.down("KeyW");
    await restart();
    await page.keyboard.up("KeyW");
    const seconds = await secondsTaken(everythingArrives).catch((error) => {
      console.error(`soak: ${kind}, after ${victim}: ${error.message}\n${host.log()}`);
      return Number.NaN;
    });
    figures.push(
      figure(`${kind}: picture, sound, pad, keys and mouse are back after ${victim} (s)`, seconds, atMost(15)),
    );
    await eavesdrop();
  }
  await eventually(async () => {
    await xdotool("key", "ctrl+alt+p");
    assert.ok((await host.room()).frozen, "the streamer's freeze key does nothing");
  });
  figures.push(figure(`${kind}: reconnections`, (await peerCount(page)) - 1, atMost(0)));
  if (kind === "screen") return figures;
  return [
    ...figures,
    figure(`${kind}: frames that showed another program`, (await page.evaluate(() => window.seen)).magenta, atMost(0)),
    figure(`${kind}: keys and clicks that reached it`, exposed.keys, atMost(0)),
    figure(`${kind}: its sound at the guest's (dB)`, Math.max(exposed.decibels, -200), atMost(INAUDIBLE_DB)),
  ];
}
