import { setTimeout as sleep } from "node:timers/promises";
import { inboundStats, startChromium } from "../../rig/chromium.mjs";
import { atLeast, atMost, detail, figure } from "../figures.mjs";
import { alternate } from "../rounds.mjs";
import { startPasspad, startTestbed } from "../testbed.mjs";
import { cpuMs } from "../usage.mjs";

export const title = "The host's CPU, in percent of a core";
export const defaults = { runs: 5, seconds: 4 };

const more = ["--preset", "ultrafast"];
const SMALL = [854, 480];

async function percentOfCore(host, seconds) {
  const [from, before] = [Date.now(), cpuMs(host.pid)];
  await sleep(seconds * 1000);
  return (100 * (cpuMs(host.pid) - before)) / (Date.now() - from);
}

// One host serves one guest and then four.
async function guests(scope, seconds) {
  const host = await startPasspad(scope, await startTestbed(scope, undefined, SMALL), { kbps: 3000, more });
  const browser = await startChromium(scope);
  const pages = [];
  async function serve(count) {
    while (pages.length < count) pages.push(await browser.join(host.url));
    await sleep(3000);
    const totals = () => Promise.all(pages.map((page) => inboundStats(page, "video")));
    const [before, cpu, after] = [await totals(), await percentOfCore(host, seconds), await totals()];
    const rate = (now, i) =>
      (1000 * (now.framesDecoded - before[i].framesDecoded)) / (now.timestamp - before[i].timestamp);
    return { cpu, fps: Math.min(...after.map(rate)), height: Math.min(...after.map((now) => now.frameHeight)) };
  }
  const [one, four] = [await serve(1), await serve(4)];
  return {
    one: one.cpu,
    four: four.cpu,
    ratio: four.cpu / one.cpu,
    fps: Math.min(one.fps, four.fps),
    height: Math.min(one.height, four.height),
  };
}

async function resting(scope, seconds) {
  const testbed = await startTestbed(scope, undefined, [1920, 1080]);
  const host = await startPasspad(scope, testbed, { kbps: 10_000, more });
  testbed.probe.signal("SIGSTOP");
  await sleep(1000);
  const before = await percentOfCore(host, seconds / 2);
  const page = await (await startChromium(scope)).join(host.url);
  await sleep(6000); // while the video sharpens
  const still = await percentOfCore(host, seconds);
  await testbed.audio.pactl("unload-module", "module-sine");
  await sleep(1000);
  const silent = await percentOfCore(host, seconds);
  await page.close();
  await host.waitFor({ event: "leave" });
  await sleep(2000);
  return { before, still, silent, after: await percentOfCore(host, seconds / 2) };
}

export async function measure({ runs, seconds }) {
  const { results, middle } = await alternate(runs, {
    guests: (scope) => guests(scope, seconds),
    resting: (scope) => resting(scope, seconds),
  });
  const figures = [
    figure("One guest at 480p60", middle("guests", "one")),
    figure("Four guests ÷ one", middle("guests", "ratio"), atMost(1.6)),
    detail(figure("Fewest frames a second for any guest", middle("guests", "fps"), atLeast(50))),
    detail(figure("Least height for any guest", middle("guests", "height"), atLeast(480))),
    figure("A guest, and a still and silent 1080p screen", middle("resting", "silent"), atMost(4)),
    figure("The same, while a tone plays", middle("resting", "still"), atMost(5)),
    detail(figure("Before any guest", middle("resting", "before"), atMost(0.5))),
    figure("After the last guest has left", middle("resting", "after"), atMost(0.5)),
  ];
  return { figures, results };
}
