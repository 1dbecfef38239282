import { execFileSync } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import { startChromium, waitForState } from "../../rig/chromium.mjs";
import { startHost } from "../../rig/host.mjs";
import { scrape } from "../../rig/metrics.mjs";
import { setPad, XINPUT } from "../../rig/pad.mjs";
import { program } from "../../rig/paths.mjs";
import { run } from "../../rig/process.mjs";
import { atMost, detail, figure, under } from "../figures.mjs";
import { alternate } from "../rounds.mjs";

export const title = "Pad only: a scripted pad in Chromium, whose A is tapped three times a second";

/** Counts the IP bytes that this network sends, but for the calls to the API. Both ends are in it, and nothing else that talks. */
async function countBytes(host) {
  const { port } = new URL(host.ready.api);
  const rules = `table inet bench
    delete table inet bench
    table inet bench {
      chain out {
        type filter hook output priority 0
        tcp sport ${port} accept
        tcp dport ${port} accept
        counter
      }
    }\n`;
  await run("nft", ["-f", "-"], { input: rules });
  return () =>
    Number(execFileSync(program("nft"), ["list table inet bench"], { encoding: "utf8" }).match(/bytes (\d+)/)[1]);
}

const RESTLESS = { movesMs: 1000, restsMs: 0 };
const PLAYERS = {
  thumb: { name: "A thumb that moves for 0.3 s in each second", movesMs: 300, restsMs: 700 },
  restless: { name: "A stick that never rests", ...RESTLESS },
  steady: { name: "That stick, with steady rumble", ...RESTLESS, strength: () => 1 },
  changing: {
    name: "That stick, with rumble that always changes",
    ...RESTLESS,
    strength: (step) => (1 + (step % 9)) / 10,
  },
};

/** Runs in the page, and plays until the page closes. A resting stick is held where it was. */
function play({ movesMs, restsMs }) {
  navigator.getGamepads = () => {
    const now = performance.now();
    const period = movesMs + restsMs;
    const angle = (Math.floor(now / period) * movesMs + Math.min(now % period, movesMs)) / 400;
    const buttons = Array.from({ length: 17 }, (_, at) => at === 0 && now % 333 < 120);
    return [
      {
        ...{ id: "Scripted pad", index: 0, connected: true, mapping: "standard" },
        buttons: buttons.map((pressed) => ({ pressed, value: Number(pressed) })),
        axes: [Math.cos(angle), Math.sin(angle), 0, 0],
      },
    ];
  };
}

async function measureGuest(scope, seconds, { movesMs, restsMs, strength }) {
  const host = await startHost(scope);
  const page = await (await startChromium(scope)).open(host.links.player.replace("#", "?pad#"));
  await waitForState(page, "playing");
  await setPad(page, { b: 1 });
  await host.waitForPad(1, { buttons: XINPUT.b });
  await page.evaluate(play, { movesMs, restsMs });

  const bytes = await countBytes(host);
  const moves = () => host.events({ event: "pad" }).filter((is, i, all) => is.lx !== all[i - 1]?.lx).length;
  const read = () => ({ at: performance.now(), bytes: bytes(), moves: moves() });
  const before = read();
  for (let step = 0; performance.now() < before.at + 1000 * seconds; step++) {
    if (strength) await host.api("POST", "/seats/1/buzz", { strong: strength(step), weak: 0, ms: 1000 });
    await sleep(30);
  }
  const after = read();
  const grown = (key) => after[key] - before[key];
  return {
    kbps: (8 * grown("bytes")) / grown("at"),
    moves_a_second: ((1000 * grown("moves")) / grown("at")) * (1 + restsMs / movesMs),
    encoders: (await scrape(host))("passpad_encoders"),
  };
}

export async function measure({ runs, seconds }) {
  const players = Object.entries(PLAYERS);
  const trials = players.map(([key, player]) => [key, (scope) => measureGuest(scope, seconds, player)]);
  const { results, middle } = await alternate(runs, Object.fromEntries(trials));
  const most = (key) => Math.max(...players.map(([player]) => middle(player, key)));
  const figures = [
    figure("IPv4 traffic in both directions, at the most (kbit/s)", most("kbps"), under(50)),
    ...players.flatMap(([key, { name }]) => [
      detail(figure(`${name}: traffic (kbit/s)`, middle(key, "kbps"))),
      detail(figure(`${name}: new positions in a second of motion`, middle(key, "moves_a_second"))),
    ]),
    detail(figure("Encoders running", most("encoders"), atMost(0))),
  ];
  return { figures, results };
}
