import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { atLeast, atMost, figure, median } from "../../bench/figures.mjs";
import { startTestbed } from "../../bench/testbed.mjs";
import { machineTicks } from "../../bench/usage.mjs";
import { startAudio } from "../../rig/audio.mjs";
import { timeBeeps } from "../../rig/beeps.mjs";
import { peerCount, startChromium } from "../../rig/chromium.mjs";
import { startHost } from "../../rig/host.mjs";
import { tapPad } from "../../rig/pad.mjs";
import { eventually } from "../../rig/wait.mjs";
import { FLAGS, note, PROBE_HERTZ, SETTINGS, SIZE } from "../common.mjs";
import { CODECS, startGuest } from "../guest.mjs";
import { growth, readResources, resourceFigures } from "../resources.mjs";
import { printExtraGoroutines } from "../stacks.mjs";
import { startStreamer } from "../streamer.mjs";

export const title = ({ minutes, seed }) => `Four guests for ${minutes} minutes, from seed ${seed}`;

const GUESTS = 4;
/** After a spell of trouble, the host waits up to half a minute to merge two encoders, and five to try a larger size. */
const SETTLING_MS = 6 * 60_000;
const within = (limit) => ({ text: `± ${limit}`, isMet: (value) => Math.abs(value) <= limit });

/** A host and its guests, who have been through each codec and source, so that what is made only once is there. */
async function startRoom(scope, seed) {
  const desktop = await startTestbed(scope, PROBE_HERTZ, SIZE);
  // Some blackouts outlast a held seat.
  const flags = [...FLAGS, "--allow", "pad,keyboard", "--away-time", "10s"];
  const host = await startHost(scope, { ...desktop, flags });
  const speakers = await startAudio(scope);

  // The first guest is the one who is timed, so their browser alone is heard.
  const [heard, muted] = [await startChromium(scope, { speakers }), await startChromium(scope)];
  const guests = [];
  for (let n = 1; n <= GUESTS; n++) {
    const [browser, unbroken] = n === 1 ? [heard, true] : [muted, false];
    guests.push(await startGuest(scope, { name: `guest ${n}`, host, browser, seed: 10 * seed + n, unbroken }));
  }
  const streamer = await startStreamer(host, 10 * seed);
  note("warming up");
  await streamer.visitEachSource();
  for (const codec of CODECS) await guests[0].takeCodec(codec);
  return { ...desktop, host, speakers, guests, streamer };
}

/** Readings are alike only in this state, since each further encoder has a goroutine and megabytes of its own. */
async function assertOneEncoder(host) {
  const streams = (await host.room()).guests.map(({ stream: s }) => `${s.feed}: ${s.encoder} ${s.height}p${s.fps}`);
  const usual = `${Number.parseInt(streams[0], 10)}: x264 ${SIZE[1]}p${SETTINGS.fps}`;
  assert.ok(
    streams.length === GUESTS && streams.every((each) => each === usual),
    `the feeds are ${streams.join(", ")}`,
  );
}

async function readDelays(room, seconds) {
  const page = room.guests[0].page();
  await page.evaluate(() => void window.glass.frames.splice(0));
  const [began, before] = [Date.now(), machineTicks()];
  const { delays } = await timeBeeps(room, seconds);
  const [seen, after] = [await page.evaluate(() => window.glass.frames), machineTicks()];
  const frames = seen.filter(({ stamp }, i) => stamp !== seen[i - 1]?.stamp);
  return {
    glass: median(frames.map(({ lag }) => lag)),
    audio: median(delays),
    fps: (1000 * frames.length) / (Date.now() - began),
    idle: (after.idle - before.idle) / (after.all - before.all),
  };
}

/**
 * With the usual settings, every link clean and nobody playing: two thirds of the time to settle, and the rest to measure.
 * The pages' idle HTTP connections last for 30 s, so a shorter time may count them.
 */
async function readInCalm(room, seconds) {
  await room.streamer.rest();
  const stuck = [];
  for (const guest of room.guests) await guest.rest().catch(({ message }) => stuck.push(message));
  let reading;
  await eventually(async () => {
    await eventually(() => assertOneEncoder(room.host)).catch(({ message }) => note(message));
    // For three minutes after a press, the host holds connections that keep the machine awake.
    await tapPad(room.guests[0].page(), { a: 1 }, { times: 3, downMs: 200, upMs: 200 });
    await sleep((2000 * seconds) / 3);
    reading = { ...(await readDelays(room, seconds / 3)), ...(await readResources(room)) };
    note(`in calm, ${JSON.stringify(reading)}`);
    await assertOneEncoder(room.host);
    reading.isUsual = true;
  }, SETTLING_MS).catch((error) => {
    assert.ok(reading, error);
    note(error.message);
  });
  return { ...reading, stuck };
}

function mishapFigures(record) {
  const kinds = [...new Set(record.map(({ deed }) => deed))].sort();
  const longestWaits = kinds.map((kind) => {
    const waits = record.filter(({ deed }) => deed === kind).map(({ seconds }) => seconds);
    return figure(`Longest wait for picture and pad after ${waits.length} ${kind} (s)`, Math.max(...waits));
  });
  const stuck = record.filter(({ seconds }) => Number.isNaN(seconds));
  return [
    figure("Mishaps", record.length, atLeast(1)),
    figure("Mishaps from which a guest did not come back", stuck.length, atMost(0)),
    ...longestWaits,
  ];
}

export async function measure(scope, { minutes, seed, calm }) {
  const room = await startRoom(scope, seed);
  const { host, guests, streamer } = room;
  const start = await readInCalm(room, calm);
  const until = Date.now() + minutes * 60_000;
  const [made, ...record] = await Promise.all([
    streamer.meddle(until),
    ...guests.map((guest) => guest.misbehave(until)),
  ]);
  const end = await readInCalm(room, calm);
  const figures = [
    figure("Readings with other than the one usual encoder", [start, end].filter((r) => !r.isUsual).length, atMost(0)),
    figure("Guests who were not playing at a reading", start.stuck.length + end.stuck.length, atMost(0)),
    growth("Glass to glass p50 (ms): change", start.glass, end.glass, within(5)),
    growth("Sound behind the picture (ms): change", start.audio - start.glass, end.audio - end.glass, within(40)),
    growth("Frames shown a second: change", start.fps, end.fps),
    growth("Idle share of the cores: change", start.idle, end.idle),
    figure("Reconnections of the timed guest", (await peerCount(guests[0].page())) - 1, atMost(0)),
    ...resourceFigures(start, end),
    figure("Pads unplugged", host.events({ event: "unplug" }).length, atMost(0)),
    figure("Guests in the room beyond the four", (await host.room()).guests.length - GUESTS, within(0)),
    figure("Changes of settings", made.settings),
    figure("Changes of source", made.sources),
    ...mishapFigures(record.flat()),
  ];
  if (end.goroutines > start.goroutines) {
    await printExtraGoroutines(host, async (fresh) => {
      await scope.close();
      const like = await startRoom(fresh, seed);
      await readInCalm(like, calm);
      return like.host;
    });
  }
  return figures;
}
