import { startChromium } from "../../rig/chromium.mjs";
import { startHost } from "../../rig/host.mjs";
import { XINPUT } from "../../rig/pad.mjs";
import { ROOT } from "../../rig/paths.mjs";
import { run } from "../../rig/process.mjs";
import { atMost, detail, figure, under } from "../figures.mjs";
import { alternate } from "../rounds.mjs";

export const title = "Input: a scripted pad on the real page";

const FIXED_GAP_MS = 1000 / 120;
const TRACE_MS = 10_000;
/** Long enough for the last change to be sent. */
const TAIL_MS = 200;

/** Ten seconds of play, as how far each stick and trigger goes from a moment on: a menu, a run, aim, fire, a pause. */
const PHASES = [
  { from: 0, left: 0.02, right: 0.02, trigger: 0 },
  { from: 1500, left: 1, right: 0.02, trigger: 0 },
  { from: 4500, left: 0.02, right: 0.4, trigger: 0 },
  { from: 6500, left: 0.6, right: 0.3, trigger: 1 },
  { from: 8500, left: 0.02, right: 0.02, trigger: 0 },
];

/** When A goes down and up in turn: about three taps a second, in step with neither sender. */
function buttonChanges(ms) {
  const times = [];
  for (let at = 100, i = 0; at < ms; at += 60 + 200 * ((++i * Math.SQRT2) % 1)) times.push(at);
  return times;
}

/** Runs in the page. Plays the trace to the real client, and notes when it polls each change and sends each packet. */
async function play({ phases, traceMs, changes, ms }) {
  const start = performance.now();
  const sampled = [];
  const packets = [];
  navigator.getGamepads = () => {
    const now = performance.now() - start;
    while (changes[sampled.length] <= now) sampled.push(now);
    const { left, right, trigger } = phases.findLast(({ from }) => from <= now % traceMs);
    const values = Object.assign(Array(17).fill(0), { 0: sampled.length % 2, 7: trigger });
    const axes = [left, right].flatMap((reach) => [reach * Math.cos(now / 400), reach * Math.sin(now / 400)]);
    const buttons = values.map((value) => ({ value, pressed: value > 0 }));
    return [{ id: "Scripted pad", index: 0, connected: true, mapping: "standard", buttons, axes }];
  };
  const { send } = RTCDataChannel.prototype;
  RTCDataChannel.prototype.send = function (data) {
    send.call(this, data);
    if (this.label === "input") packets.push({ at: performance.now() - start, buttons: data[7] | (data[8] << 8) });
  };
  await new Promise((done) => setTimeout(done, ms));
  return { sampled, packets };
}

async function measurePage(scope, seconds) {
  const host = await startHost(scope, { flags: ["--max-height", "360", "--fps", "30"] });
  const page = await (await startChromium(scope)).join(host.links.player);
  await page.keyboard.press("KeyC");
  await host.waitFor({ event: "pad", buttons: XINPUT.b });

  const ms = 1000 * seconds;
  const changes = buttonChanges(ms - TAIL_MS);
  const { sampled, packets } = await page.evaluate(play, { phases: PHASES, traceMs: TRACE_MS, changes, ms });
  const carries = (packet, i) => packet.at >= sampled[i] && packet.buttons === (i % 2 === 0 ? XINPUT.a : 0);
  const sent = changes.map((_, i) => packets.find((packet) => carries(packet, i))?.at);
  // The rival gets the same samples, and a timer that is never late.
  const sentFixed = sampled.map((at) => Math.ceil(at / FIXED_GAP_MS) * FIXED_GAP_MS);
  const meanWait = (from, to) => changes.reduce((sum, _, i) => sum + to[i] - from[i], 0) / changes.length;
  return {
    from_sample_ms: meanWait(sampled, sent),
    from_change_ms: meanWait(changes, sent),
    packets_a_second: packets.length / seconds,
    fixed_from_sample_ms: meanWait(sampled, sentFixed),
    fixed_from_change_ms: meanWait(changes, sentFixed),
    fixed_packets_a_second: 1000 / FIXED_GAP_MS,
  };
}

/** Runs one of the host's Go benchmarks, and returns a function that gives a figure by its unit. */
async function goBenchmark(name, ...flags) {
  const bench = ["-run", "^$", "-bench", name, ...flags, "./agent/internal/input"];
  const report = await run("go", ["-C", ROOT, "test", "-tags", "extlib", ...bench]);
  return (unit) => Number(report.match(new RegExp(`(\\S+) ${unit}`))?.[1]);
}

async function measureHost() {
  const read = await goBenchmark("MessageToDevice", "-benchmem");
  return { p99_us: read("p99-µs"), allocations: read("allocs/op") };
}

async function measureMappedKey(seconds) {
  const read = await goBenchmark("PressToGame", "-benchtime", `${seconds}s`);
  return { later_ms: read("key-p50-ms") - read("button-p50-ms") };
}

export async function measure({ runs, seconds }) {
  const { results, middle } = await alternate(runs, {
    page: (scope) => measurePage(scope, seconds),
    host: measureHost,
    key: () => measureMappedKey(seconds),
  });
  const compared = (name, key, target) => ({
    ...figure(name, middle("page", key), target),
    rivals: { "Fixed 120 Hz": middle("page", `fixed_${key}`) },
  });
  const figures = [
    compared("Mean time from sampling a button's change to sending it (ms)", "from_sample_ms", under(0.7)),
    detail(compared("Mean time from the change itself (ms)", "from_change_ms")),
    compared("Packets a second", "packets_a_second", under(120)),
    detail(figure("Host's time from message to device, p99 (µs)", middle("host", "p99_us"), under(200))),
    detail(figure("Host's allocations a message", middle("host", "allocations"), atMost(0))),
    figure("A mapped key's time to the game, above a button's, p50 (ms)", middle("key", "later_ms"), atMost(1)),
  ];
  return { figures, results };
}
