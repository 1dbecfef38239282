import assert from "node:assert/strict";
import { startChromium } from "./rig/chromium.mjs";
import { startHost } from "./rig/host.mjs";
import { outPath } from "./rig/paths.mjs";
import { coloursAt, distance, lattice } from "./rig/pixels.mjs";
import { start } from "./rig/process.mjs";
import { SCREEN, SOUND, scenario } from "./rig/scenario.mjs";
import { startScreen } from "./rig/screen.mjs";
import { startSound } from "./rig/sound.mjs";
import { eventually } from "./rig/wait.mjs";

const isBlack = (colour) => distance(colour, [0, 0, 0]) < 12;
const isSky = ([red, , blue]) => blue > 180 && blue > red + 30;
const isSea = (colour) => distance(colour, [58, 90, 135]) < 24;
const isSnow = (colour) => Math.min(...colour) > 170;

scenario("SuperTux is played from its title screen into a level", [...SCREEN, ...SOUND, "supertux2"], async (scope) => {
  const screen = await startScreen(scope, 800, 600);
  const sound = await startSound(scope);
  await screen.pointAt(790, 300);
  const home = scope.folder();
  const options = ["--renderer", "sdl", "--geometry", "800x600", "--userdir", home];
  start(scope, "supertux2", options, {
    ...screen.env,
    ...sound.env,
    HOME: home,
    XDG_DATA_HOME: home,
    LANG: "C",
    SDL_VIDEODRIVER: "x11",
  });
  const flags = ["--allow", "pad,keyboard", "--fps", "30", "--min-height", "600"];
  const host = await startHost(scope, { screen, sound, flags });
  const browser = await startChromium(scope);
  const page = await browser.join(host.links.player, { device: { viewport: { width: 800, height: 600 } } });

  const share = async (area, test) => (await coloursAt(page, lattice(area, 20, 15))).filter(test).length / 300;
  const shows = async (area, test) => (await share(area, test)) > 0.8;
  const press = (key) => page.keyboard.press(key, { delay: 150 });

  /** Waits for a scene and keeps a screenshot. The game drops keys while it fades, so `key` is pressed until then. */
  async function reach(scene, isShowing, key) {
    await eventually(async () => {
      if (await isShowing()) return;
      if (key) await press(key);
      assert.fail(`SuperTux never showed its ${scene}`);
    }).finally(() => page.screenshot({ path: outPath(`supertux/${scene}.png`) }));
  }

  await reach("title", () => shows([100, 120, 120, 100], isSky));
  await reach(
    "story",
    async () => (await shows([300, 0, 500, 60], isBlack)) && shows([0, 100, 800, 100], isSky),
    "Enter",
  );
  await press("Escape");
  await reach("map", () => shows([0, 0, 150, 600], isSea));
  await reach("first-stop", () => shows([320, 170, 60, 20], isSnow), "ArrowDown");
  await reach("leaving-the-map", () => shows([0, 0, 800, 200], isBlack), "Enter");
  const hasFadedIn = (colour) => isSky(colour) && colour[2] > 240;
  await reach("level", () => shows([0, 40, 800, 30], hasFadedIn), "Space");

  // The ground stands still until Tux runs far enough for the view to follow him.
  const ground = lattice([0, 400, 800, 200], 40, 10);
  const before = await coloursAt(page, ground);
  const hasScrolled = async () =>
    (await coloursAt(page, ground)).filter((colour, i) => distance(colour, before[i]) > 30).length > ground.length / 4;
  await page.keyboard.down("ArrowRight");
  await reach("running", hasScrolled, "Space");
});
