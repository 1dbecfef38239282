// A guest who plays, drops, swaps seats, and changes codec and link quality at random.
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { watchBarcode } from "../rig/barcode.mjs";
import { decoding, REPORT_FAILED } from "../rig/codecs.mjs";
import { setPad } from "../rig/pad.mjs";
import { startRelay } from "../rig/relay.mjs";
import { eventually } from "../rig/wait.mjs";
import { frameArrives, note, padArrives, SMALL_VIEW, secondsTaken } from "./common.mjs";
import { seeded } from "./random.mjs";

const CLEAN = { delayMs: 0, kbps: Number.POSITIVE_INFINITY, loss: 0 };
const LINKS = [
  CLEAN,
  { ...CLEAN, delayMs: 30, loss: 0.01 },
  { ...CLEAN, delayMs: 120, loss: 0.05 },
  { ...CLEAN, delayMs: 20, kbps: 1200 },
  { delayMs: 60, kbps: 500, loss: 0.02 },
];
export const CODECS = ["h264", "h264-main", "vp9", "av1"];
const BUTTONS = ["a", "b", "x", "y", "lb", "rb", "up", "down"];
const KEYS = ["KeyW", "KeyA", "KeyS", "KeyD"];

/** Runs in the page. */
function noteGuestID() {
  window.WebSocket = class extends WebSocket {
    constructor(...args) {
      super(...args);
      this.addEventListener("message", ({ data }) => {
        const { type, guest } = JSON.parse(data);
        if (type === "welcome") window.guestID = guest;
      });
    }
  };
}

/**
 * The seed fixes what each guest does, in which order and for how long, but not which packets are lost.
 * An `unbroken` guest keeps one page, and reaches the host directly.
 */
export async function startGuest(scope, { name, host, browser, seed, unbroken }) {
  const random = seeded(seed);
  const relay = unbroken ? { script: "" } : await startRelay(scope, host.links.player);
  const script = `${relay.script} ${REPORT_FAILED} (${watchBarcode})(); (${noteGuestID})();`;
  const options = { script, device: SMALL_VIEW };
  let page = await browser.join(host.links.player, options);
  const isPlaying = () => Promise.all([padArrives(host, page), frameArrives(page)]);
  await isPlaying();

  const reportFailed = (codecs) => page.evaluate((codecs) => window.reportFailed(codecs), codecs);
  /** Repeats the report, since a new connection forgets it. */
  const takeCodec = (codec) =>
    eventually(async () => {
      await reportFailed([...CODECS, "hevc"].filter((other) => other !== codec));
      await sleep(500);
      assert.equal((await decoding(page)).codec, codec);
    });
  async function cutFor(ms) {
    const { loss } = relay;
    relay.loss = 1;
    await sleep(ms);
    relay.loss = loss;
  }
  async function comeAgain() {
    await page.close();
    page = await browser.open(host.links.player, options);
  }
  const mild = {
    "codec changes": () => takeCodec(random.pick(CODECS)),
    async "seat swaps"() {
      const seat = random.pick([1, 2, 3, 4]);
      await host.api("PUT", `/seats/${seat}`, { guest: await page.evaluate(() => window.guestID) });
    },
  };
  const harsh = {
    "link changes": () => Object.assign(relay, random.pick(LINKS)),
    "brief cuts": () => cutFor(random.between(100, 400)),
    blackouts: () => cutFor(random.between(1500, 15_000)),
    reloads: () => page.reload(),
    async "leaves and new joins"() {
      // The toolbar hides during play, and a toast may cover it.
      for (const label of ["You and the room", "Leave"]) {
        await page.getByRole("button", { name: label, exact: true, includeHidden: true }).dispatchEvent("click");
      }
      await comeAgain();
    },
    "closed tabs and new joins": comeAgain,
  };
  const deeds = Object.entries({ ...mild, ...(unbroken ? {} : harsh) });

  async function play(moves) {
    for (let move = 0; move < moves; move++) {
      await setPad(page, { [random.pick(BUTTONS)]: 1, lx: random.between(-1, 1), ly: random.between(-1, 1) });
      await page.keyboard.press(random.pick(KEYS), { delay: random.between(100, 700) });
    }
  }

  return {
    page: () => page,
    takeCodec,

    /** Alternates play and mishaps until a moment. Returns each mishap, with how long video and pad took to return. */
    async misbehave(until) {
      const record = [];
      while (Date.now() < until) {
        await play(random.between(5, 30));
        if (Date.now() > until) break;
        const [deed, act] = random.pick(deeds);
        let seconds = Number.NaN;
        try {
          await act();
          seconds = await secondsTaken(isPlaying);
          note(`${name}: ${deed}, back in ${seconds.toFixed(1)} s`);
        } catch (error) {
          note(`${name} is stuck after one of the ${deed}: ${error.message}`);
        }
        record.push({ deed, seconds });
        await page.evaluate(() => void window.glass.frames.splice(0));
      }
      return record;
    },

    /** Takes a clean link and any codec. A reload makes a page forget the limits that a bad link has taught it. */
    async rest() {
      if (unbroken) await reportFailed([]);
      else {
        Object.assign(relay, CLEAN);
        await page.reload();
      }
      await isPlaying();
      await setPad(page);
    },
  };
}
