import assert from "node:assert/strict";
import { atLeast, atMost, figure } from "../../bench/figures.mjs";
import { startTestbed } from "../../bench/testbed.mjs";
import { startHost } from "../../rig/host.mjs";
import { AT_REST, XINPUT } from "../../rig/pad.mjs";
import { cachePath } from "../../rig/paths.mjs";
import { start } from "../../rig/process.mjs";
import { eventually } from "../../rig/wait.mjs";
import { FLAGS, note, PROBE_HERTZ, SIZE } from "../common.mjs";
import { readResources, resourceFigures } from "../resources.mjs";
import { printExtraGoroutines } from "../stacks.mjs";

export const title = ({ joins }) => `${joins} joins and leaves`;

const PARTY = 10;
const SEATS = [1, 2, 3, 4];
/** Half say goodbye. The rest are killed, which closes their sockets, or frozen, which closes nothing. */
const ENDINGS = ["SIGTERM", "SIGKILL", "SIGTERM", "SIGSTOP"];

/** A host whose first guests have come and gone, so that what is made only once is there. */
async function startRoom(scope) {
  const testbed = await startTestbed(scope, PROBE_HERTZ, SIZE);
  const host = await startHost(scope, { ...testbed, flags: [...FLAGS, "--away-time", "1s", "--hold-seats", "4"] });
  const holdAtMost = (guests) =>
    eventually(async () => assert.ok((await host.room()).guests.length <= guests, "guests stay"));

  /** Seats the newest guests, who would wait half a minute for those who vanished, and waits until they hold A. */
  async function seat(guests) {
    const newest = host.events({ event: "join" }).slice(-Math.min(guests, SEATS.length));
    for (const [i, { guest }] of newest.entries()) await host.api("PUT", `/seats/${SEATS[i]}`, { guest });
    for (const number of SEATS.slice(0, newest.length)) await host.waitForPad(number, { buttons: XINPUT.a });
  }

  /** Each guest gets a frame over a peer connection of their own, and presses A. Resolves once all have gone. */
  async function comeAndGo(guests) {
    const parties = [];
    for (let left = guests; left > 0; left -= PARTY) {
      await holdAtMost(2 * PARTY); // the room takes 32
      const size = Math.min(left, PARTY);
      const flags = ["-play", "-link", host.links.player, "-size", String(size)];
      const party = start(scope, cachePath("crowd"), flags);
      await eventually(() => assert.match(party.stdout, /^ready/, `a party did not get in: ${party.stderr}`));
      await seat(size);
      party.signal(ENDINGS[parties.length % ENDINGS.length]);
      parties.push(party);
      note(`${guests - left + size} of ${guests} have joined`);
    }
    await holdAtMost(0);
    for (const number of SEATS) await host.waitForPad(number, AT_REST);
    await Promise.all(parties.map((party) => party.stop("SIGKILL")));
  }

  /** Connections take a moment to close. What is still held when patience runs out is in the figures. */
  async function settledResources(areFlat) {
    let resources;
    await eventually(async () => {
      const last = resources;
      resources = await readResources({ ...testbed, host });
      assert.ok(last && areFlat(last, resources));
    }).catch((error) => assert.ok(resources, error));
    return resources;
  }

  note("warming up");
  await comeAndGo(PARTY * ENDINGS.length);
  const before = await settledResources((last, now) => last.goroutines === now.goroutines && now.segments === 0);
  return { host, before, comeAndGo, settledResources };
}

export async function measure(scope, { joins }) {
  const { host, before, comeAndGo, settledResources } = await startRoom(scope);
  const count = (event, more) => host.events({ event, ...more }).length;
  const [joined, left, pressed] = [count("join"), count("leave"), count("pad", { buttons: XINPUT.a })];
  await comeAndGo(joins);
  const after = await settledResources((_, now) => resourceFigures(before, now).every(({ met }) => met !== false));
  if (after.goroutines > before.goroutines) {
    await printExtraGoroutines(host, async (fresh) => (await startRoom(fresh)).host);
  }
  return [
    figure("Joins", count("join") - joined, atLeast(joins)),
    figure("Leaves", count("leave") - left, atLeast(joins)),
    figure("Presses that reached a seat", count("pad", { buttons: XINPUT.a }) - pressed),
    figure("Pads unplugged", count("unplug"), atMost(0)),
    ...resourceFigures(before, after),
  ];
}
