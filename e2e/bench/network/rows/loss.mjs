// Links that lose packets, and browsers that repair them in different ways.
import { offerWithout } from "../../../rig/offer.mjs";
import { atLeast, atMost, detail, figure, under } from "../../figures.mjs";
import { BOTH, cleanRow, frozenShare } from "./common.mjs";

const PATH = { mbit: 20, delay: 25 };

const WITH_FEC = { prefix: "", note: "" };
const WITHOUT_FEC = {
  prefix: "nofec-",
  note: ", without FlexFEC",
  group: "nofec",
  script: offerWithout(["flexfec-03"]),
};
const IN_FIREFOX = {
  prefix: "firefox-",
  note: ", in Firefox at 540p",
  group: "firefox",
  browser: "firefox",
  size: [960, 540], // at 720p, two cores cannot carry Firefox even on a clean link
  warmup: 10, // a new Firefox keeps the processor busy for its first seconds
};

const MILD = { frames: atLeast(0.9), picture: atLeast(0.6), p95: atMost(25), frozen: under(0.02) };
const HEAVY = { frames: atLeast(0.85) };
const PROMPT = { frames: atLeast(0.9), p50: atMost(10) };

function clean({ prefix, note, ...guest }, more) {
  return [`${prefix}clean`, cleanRow(`Clean, 50 ms round trip${note}`, PATH, { ...guest, ...more })];
}

function lossy({ prefix, note, ...guest }, loss, targets, { burst, rivals = ["fixed"] } = {}) {
  const row = {
    ...guest,
    title: `${loss}% loss${burst ? ` in bursts of ${burst}` : ""}${note}`,
    path: { ...PATH, loss, burst: burst ?? 1 },
    reference: `${prefix}clean`,
    rivals,
    figures: (seen, reference) => [
      figure("frames ÷ clean", seen.fps / reference.fps, targets.frames),
      figure("bitrate ÷ clean", seen.picture / reference.picture, targets.picture),
      figure("delay p50 above clean (ms)", seen.delay - reference.delay, targets.p50),
      figure("delay p95 above clean (ms)", seen.p95 - reference.p95, targets.p95),
      figure("share of the time frozen", frozenShare(seen), targets.frozen),
      detail(figure("share of the sound concealed", seen.concealed)),
    ],
  };
  return [`${prefix}${burst ? "burst" : "loss"}${loss}`, row];
}

export const lossRows = Object.fromEntries([
  clean(WITH_FEC, { rivals: BOTH }),
  lossy(WITH_FEC, 1, MILD, { rivals: [] }),
  lossy(WITH_FEC, 3, MILD, { rivals: BOTH }),
  lossy(WITH_FEC, 5, HEAVY, { rivals: [] }),
  lossy(WITH_FEC, 10, { frames: atLeast(0.9) }),
  lossy(WITH_FEC, 3, {}, { burst: 4 }),
  clean(WITHOUT_FEC),
  lossy(WITHOUT_FEC, 1, { ...MILD, ...PROMPT }),
  lossy(WITHOUT_FEC, 3, { ...MILD, ...PROMPT }),
  lossy(WITHOUT_FEC, 5, HEAVY),
  clean(IN_FIREFOX),
  lossy(IN_FIREFOX, 3, PROMPT),
]);
