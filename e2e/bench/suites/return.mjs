import { setTimeout as sleep } from "node:timers/promises";
import { inboundStats, startChromium } from "../../rig/chromium.mjs";
import { startInternet } from "../../rig/nat.mjs";
import { setPad, XINPUT } from "../../rig/pad.mjs";
import { PORT, pathOf, plays, startRemoteHost } from "../../rig/remote.mjs";
import { atLeast, atMost, detail, figure } from "../figures.mjs";
import { alternate } from "../rounds.mjs";

export const title = "The demo at 360p60, with NAT at both ends and a 40 ms round trip";

const FPS = 60;
const BLACKOUT_MS = 15_000;

async function startNetwork(scope) {
  const internet = await startInternet(scope);
  const [home, away] = [await internet.addRouter(), await internet.addRouter()];
  const [desktop, machine] = [await home.addMachine(), await away.addDistantMachine({ delay: 20 })];
  await home.forward(PORT, desktop);
  const host = await startRemoteHost(scope, desktop, {
    base: `http://${home.address}:`,
    flags: ["--public-ip", home.address],
    video: ["--max-height", "360", "--fps", String(FPS)],
  });
  return { away, machine, host, browser: await startChromium(scope, { machine }) };
}

/** Runs in the page. It notes when each frame is shown. */
function watchFrames() {
  window.shownAt = [];
  addEventListener("DOMContentLoaded", () => {
    const video = document.querySelector("video");
    const note = () => {
      window.shownAt.push(Date.now());
      video.requestVideoFrameCallback(note);
    };
    video.requestVideoFrameCallback(note);
  });
}

async function firstFrameAfter(page, moment) {
  const shown = await page.waitForFunction((moment) => window.shownAt.find((at) => at > moment), moment);
  return (await shown.jsonValue()) - moment;
}

/** Play has resumed once the video moves and the game has a button that the guest holds. */
async function timeReturn(host, page, began) {
  const pressed = setPad(page, { a: 1 })
    .then(() => host.waitForPad(1, { buttons: XINPUT.a }))
    .then(() => Date.now() - began);
  const ms = Math.max(...(await Promise.all([pressed, firstFrameAfter(page, began)])));
  await plays(host, page, 1);
  return ms;
}

async function returning(scope) {
  const { away, machine, host, browser } = await startNetwork(scope);
  const page = await browser.join(host.links.player, { script: watchFrames });
  await plays(host, page, 1);

  async function afterBlackout(meanwhile) {
    await machine.set({ down: 1 });
    await sleep(BLACKOUT_MS + 1000 * Math.random()); // at any point in the page's round of retries
    await meanwhile?.();
    const began = Date.now();
    await machine.set({ down: 0 });
    return timeReturn(host, page, began);
  }
  const blackout_ms = await afterBlackout();
  const new_address_ms = await afterBlackout(away.renumber);
  await sleep(2000); // recoveries are spaced by this much
  const began = Date.now();
  await page.reload({ waitUntil: "commit" });
  return { blackout_ms, new_address_ms, reload_ms: await timeReturn(host, page, began) };
}

const withoutUDP = (seconds) => async (scope) => {
  const { away, host, browser } = await startNetwork(scope);
  await away.block("meta l4proto udp drop");
  const page = await browser.open(host.links.player, { script: watchFrames });
  const picture_ms = await firstFrameAfter(page, await page.evaluate(() => performance.timeOrigin));
  const before = await inboundStats(page, "video");
  await sleep(1000 * seconds);
  const after = await inboundStats(page, "video");
  const fps = (1000 * (after.framesDecoded - before.framesDecoded)) / (after.timestamp - before.timestamp);
  return { picture_ms, fps, path: await pathOf(page) };
};

export async function measure({ runs, seconds }) {
  const { results, middle } = await alternate(runs, { returning, tcp: withoutUDP(seconds) });
  const figures = [
    figure("Play resumes after a 15 s outage (ms)", middle("returning", "blackout_ms"), atMost(3000)),
    figure("The same, from a new IP address (ms)", middle("returning", "new_address_ms"), atMost(3000)),
    figure("Play resumes after a reload (ms)", middle("returning", "reload_ms"), atMost(2000)),
    figure("First picture with UDP blocked (ms)", middle("tcp", "picture_ms"), atMost(5000)),
    detail(figure("Frames a second with UDP blocked", middle("tcp", "fps"), atLeast(0.95 * FPS))),
  ];
  return { figures, results };
}
