// A streamer's desktop under a real window manager. All that guests must never see is magenta.
import assert from "node:assert/strict";
import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { startHost } from "./host.mjs";
import { compile, run, start } from "./process.mjs";
import { SCREEN } from "./scenario.mjs";
import { startScreen } from "./screen.mjs";
import { eventually } from "./wait.mjs";

export const DESKTOP = [...SCREEN, "openbox"];
export const MAGENTA = "ff00ff";

export async function startDesktop(scope) {
  const screen = await startScreen(scope, 800, 600);
  const folder = scope.folder();
  const env = { ...screen.env, HOME: folder, XDG_CONFIG_HOME: folder, XDG_CACHE_HOME: folder };
  const xdotool = async (...words) => (await run("xdotool", words.map(String), { env })).trim();
  const manager = start(scope, "openbox", ["--sm-disable", "--startup", "echo ready"], env);
  await eventually(() => assert.match(manager.stdout, /ready/, manager.stderr));
  await screen.fill([255, 0, 255]);
  const app = await compile("app.c");
  const find = (title) => eventually(() => xdotool("search", "--onlyvisible", "--name", `^${title}$`));

  return {
    screen,
    folder,
    xdotool,
    find,
    activate: (window) => xdotool("windowactivate", "--sync", window),

    /** A program of its own name: a copy of app.c's, or a shell script. */
    install(name, script) {
      const path = join(folder, name);
      if (script) writeFileSync(path, `#!/bin/sh\ncd ${folder}\n${script}\n`, { mode: 0o755 });
      else copyFileSync(app, path);
      return path;
    },

    /** Installs a copy of app.c's, and returns its path and a function that gives it an order once it runs. */
    async installObedient(name) {
      const path = this.install(name);
      await run("mkfifo", [`${path}.orders`]);
      return [path, (order) => writeFileSync(`${path}.orders`, `${order}\n`, { flag: "r+" })];
    },

    /** Starts an app, and waits until it is in front. */
    async open([path, title, ...rest], more = {}) {
      const running = start(scope, path, [title, ...rest].map(String), { ...env, ...more });
      await eventually(async () => {
        running.window = await xdotool("getactivewindow");
        assert.equal(await xdotool("getwindowpid", running.window), String(more.CLAIM_PID ?? running.pid));
        assert.ok(running.lines().length > 0);
      });
      return running;
    },

    /** Starts a host whose guests have every right. `gameLog()` is the lines that its game has written. */
    async share({ state = scope.folder(), game, ...options }) {
      const flags = ["--allow", "pad,keyboard,mouse", "--fps", "15", "--preset", "ultrafast", "--min-height", "600"];
      const host = await startHost(scope, { screen, state, flags, game: game?.map(String), ...options });
      return { ...host, gameLog: () => readFileSync(join(state, "game.log"), "utf8").split("\n").slice(0, -1) };
    },
  };
}

/** A page script that looks at every frame, and counts in `window.seen` those with any magenta. */
export function watchForMagenta(brighterThan = 180) {
  window.seen = { frames: 0, magenta: 0 };
  const canvas = new OffscreenCanvas(64, 48).getContext("2d", { willReadFrequently: true });
  addEventListener("DOMContentLoaded", () => {
    const video = document.querySelector("video");
    video.requestVideoFrameCallback(function look() {
      video.requestVideoFrameCallback(look);
      canvas.drawImage(video, 0, 0, 64, 48);
      const { data } = canvas.getImageData(0, 0, 64, 48);
      window.seen.frames++;
      const isMagenta = (red, i) => i % 4 === 0 && Math.min(red, data[i + 2]) > brighterThan && data[i + 1] < 80;
      window.seen.magenta += data.some(isMagenta);
    });
  });
}
