import assert from "node:assert/strict";
import { fixedVideo, startHost } from "./host.mjs";
import { inputLog } from "./input-log.mjs";
import { compile, run, start } from "./process.mjs";
import { startScreen } from "./screen.mjs";
import { eventually, PATIENCE_MS } from "./wait.mjs";

export const MENU_COLOUR = [0, 128, 128];

/**
 * Shares the stand-in menu of menu.c with guests who have every right, at one size that load cannot lower.
 * `menuFor(page)` checks what the menu gets from that page.
 */
export async function shareMenu(scope, { size = [320, 240], layout, maxHeight = size[1], ...hostOptions } = {}) {
  const screen = await startScreen(scope, ...size);
  if (layout) await run("setxkbmap", [layout], { env: screen.env });
  const running = start(scope, await compile("menu.c"), [], screen.env);
  await eventually(() => assert.match(running.stderr, /ready/));
  const flags = ["--allow", "pad,keyboard,mouse", "--preset", "ultrafast", ...(hostOptions.flags ?? [])];
  const host = await startHost(scope, { ...hostOptions, screen, flags: [...flags, ...fixedVideo(maxHeight, 15)] });
  return { screen, host, menuFor: (page) => menuOf(running, screen, inputLog(running.lines, page)) };
}

function menuOf(running, screen, log) {
  const xdotool = (...words) => run("xdotool", words, { env: screen.env });
  const pointer = async () => (await xdotool("getmouselocation")).match(/\d+/g).slice(0, 2).map(Number);
  const waitForPointer = (at, patienceMs) => eventually(async () => assert.deepEqual(await pointer(), at), patienceMs);
  return {
    ...log,
    lines: running.lines,
    waitForPointer,
    showCursor: (shown) => running.stdin.write(shown ? "s" : "h"),

    async repeatKeys() {
      running.stdin.write("r");
      await eventually(() => assert.match(running.stderr, /repeating/));
    },

    /** Waits until this is the log's last line, whatever came before. */
    lastSaw: (line) => eventually(() => assert.equal(running.lines().at(-1), line)),

    /** Nothing more has come. A key of our own marks the end, and shows that the menu still listens. */
    async expectNoMore() {
      await xdotool("key", "F9");
      await log.expect("down F9", "up F9");
    },

    /** The host drops motion that follows a stall, so `move` is made until it has taken the pointer the whole way. */
    expectMotion: (from, to, move) =>
      eventually(async () => {
        await screen.pointAt(...from);
        await move();
        await waitForPointer(to, PATIENCE_MS / 4);
      }),
  };
}
