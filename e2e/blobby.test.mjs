// Blobby Volley 2 knows two players on one keyboard: the blue one on A, D and W, and the red one on the arrows.
import assert from "node:assert/strict";
import { NO_AUDIO } from "./rig/audio.mjs";
import { PHONE, startChromium } from "./rig/chromium.mjs";
import { DESKTOP, startDesktop } from "./rig/desktop.mjs";
import { fixedVideo, startHost } from "./rig/host.mjs";
import { setPad } from "./rig/pad.mjs";
import { outPath } from "./rig/paths.mjs";
import { coloursAt, lattice, videoSize } from "./rig/pixels.mjs";
import { compile, run, start } from "./rig/process.mjs";
import { scenario } from "./rig/scenario.mjs";
import { centreOf, handOn } from "./rig/touch.mjs";
import { eventually } from "./rig/wait.mjs";

/** Where a player comes to rest, in hundredths of the court's width. */
const BLUE = { wall: 2, start: 25, net: 45 };
const RED = { net: 55, start: 75, wall: 98 };
const START_BUTTON = [490, 392];

/** Where each player is in a page's video, by a line across the sand. One who is in the air is at NaN. */
async function playersOn(page) {
  const [width, height] = await videoSize(page);
  const line = await coloursAt(page, lattice([0, 0.79 * height, width, 1], 100, 1));
  const middleOf = (isTheirs) => {
    const places = line.flatMap((colour, at) => (isTheirs(colour) ? [at + 0.5] : []));
    return places.reduce((sum, at) => sum + at, 0) / places.length;
  };
  return {
    blue: middleOf(([red, green, blue]) => blue > Math.max(red, green) + 60),
    red: middleOf(([red, green, blue]) => red > Math.max(green, blue) + 80),
  };
}

async function assertPlayers(page, blue, red) {
  const seen = await playersOn(page);
  const isAt = (place, wanted) => Object.is(place, wanted) || Math.abs(place - wanted) < 3;
  assert.ok(
    isAt(seen.blue, blue) && isAt(seen.red, red),
    `they are at ${seen.blue} and ${seen.red}, not ${blue} and ${red}`,
  );
}

scenario("a phone and a pad play Blobby Volley, and a watcher takes over", [...DESKTOP, "blobby"], async (scope) => {
  const [desktop, browser, keysProgram] = await Promise.all([
    startDesktop(scope),
    startChromium(scope),
    compile("keysdown.c"),
  ]);
  const { screen } = desktop;
  const software = { SDL_VIDEODRIVER: "x11", SDL_RENDER_DRIVER: "software", SDL_FRAMEBUFFER_ACCELERATION: "0" };
  start(scope, "blobby", [], {
    ...screen.env,
    ...NO_AUDIO,
    ...software,
    SDL_AUDIODRIVER: "dummy",
    HOME: scope.folder(),
  });
  const window = await desktop.find("Blobby Volley 2.*FPS.*"); // which it shows once it has drawn for a second
  const flags = ["--pads", "keys", "--preset", "ultrafast", ...fixedVideo(300, 10)];
  const host = await startHost(scope, { screen, source: "window:Blobby Volley", flags });
  const [pad, phone, watcher] = await Promise.all([
    browser.join(host.links.player),
    browser.join(host.links.player, { device: PHONE }),
    browser.join(host.links.viewer),
  ]);
  const playersReach = (blue, red) => eventually(() => assertPlayers(pad, blue, red));
  const keysDown = async () => (await run(keysProgram, [], screen)).split("\n").slice(0, -1).sort();
  const keysBecome = (...keys) => eventually(async () => assert.deepEqual(await keysDown(), keys));

  await desktop.activate(window);
  await eventually(async () => {
    await desktop.xdotool("mousemove", "--window", window, ...START_BUTTON, "click", 1);
    await assertPlayers(pad, BLUE.start, RED.start);
  });

  // Each alone, with the default maps: seat 1 has the arrows, and seat 2 has W, A, S and D.
  await setPad(pad, { lx: 1 });
  await playersReach(BLUE.start, RED.wall);
  await setPad(pad);
  await keysBecome();
  const hand = await handOn(phone);
  await hand.put(0, "left-stick");
  await hand.put(0, await centreOf(phone, "left-stick", -60));
  await playersReach(BLUE.wall, RED.wall);

  // Both at once.
  await hand.put(0, await centreOf(phone, "left-stick", 60));
  await setPad(pad, { left: 1 });
  await playersReach(BLUE.net, RED.net);
  await keysBecome("Left", "d");
  await phone.screenshot({ path: outPath("blobby/phone.png") });
  const { guests } = await host.room();
  assert.deepEqual(
    guests.flatMap(({ rights }) => rights),
    ["pad", "pad"],
  );

  // The phone's thumb stays on its stick. The watcher's own left arrow works their pad, and so the seat's A.
  const { id } = guests.find(({ rights }) => rights.length === 0);
  await host.api("PUT", "/seats/2", { guest: id });
  await keysBecome("Left");
  await eventually(async () => {
    await watcher.keyboard.up("ArrowLeft");
    await watcher.keyboard.down("ArrowLeft");
    await eventually(async () => assert.deepEqual(await keysDown(), ["Left", "a"]), 2000);
  });
  await playersReach(BLUE.wall, RED.net);

  // A new map for seat 1 lets A jump.
  const { key_maps } = await host.api("GET", "/settings");
  await host.api("PATCH", "/settings", { key_maps: [{ ...key_maps[0], a: "ArrowUp" }, ...key_maps.slice(1)] });
  await setPad(pad, { a: 1 });
  await playersReach(BLUE.wall, Number.NaN);

  await setPad(pad);
  await watcher.keyboard.up("ArrowLeft");
  await keysBecome();
  await playersReach(BLUE.wall, RED.net);
});
