// A streamer who changes settings and sources at random.
import { setTimeout as sleep } from "node:timers/promises";
import { note, SETTINGS } from "./common.mjs";
import { seeded } from "./random.mjs";

const USUAL = { ...SETTINGS, max_height: 0, min_height: 270, uplink: 0, prefer: "smooth" };
/** Each is made from the usual settings. The low bitrates lead the host to VP9 or AV1. */
const CHANGES = [
  {},
  { fps: 20 },
  { fps: 60 },
  { max_height: 180, min_height: 180 },
  { max_height: 144, min_height: 90, fps: 15 },
  { max_bitrate: 200_000 },
  { max_bitrate: 200_000, min_height: 90, prefer: "sharp" },
  { uplink: 2_000_000 },
];
/** These sources have no barcode, so a guest who waits for one must not be kept long. */
const DETOURS = ["demo", "none"];
const DETOUR_MS = 3000;

export async function startStreamer(host, seed) {
  const random = seeded(seed);
  const probe = (await host.api("GET", "/sources")).find(({ title }) => title === "probe").id;
  const sources = [probe, "screen"];

  const set = (change) => host.api("PATCH", "/settings", { ...USUAL, ...change });
  const share = (id) => host.api("PUT", "/source", { id, keep_rights: true });
  async function visit(id) {
    await share(id);
    await sleep(DETOUR_MS);
    if (DETOURS.includes(id)) await share(random.pick(sources));
  }

  return {
    async visitEachSource() {
      for (const id of [...DETOURS, ...sources]) await visit(id);
    },

    /** Makes changes until a moment, and returns how many of each kind. */
    async meddle(until) {
      const made = { settings: 0, sources: 0 };
      for (; Date.now() < until; await sleep(random.between(5000, 25_000))) {
        const kind = made.settings > made.sources ? "sources" : "settings";
        const choice = random.pick(kind === "sources" ? [...sources, ...DETOURS] : CHANGES);
        note(`the streamer picks ${JSON.stringify(choice)}`);
        await (kind === "sources" ? visit(choice) : set(choice));
        made[kind]++;
      }
      return made;
    },

    async rest() {
      await set({});
      await share("screen");
    },
  };
}
