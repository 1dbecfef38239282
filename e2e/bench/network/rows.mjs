// The links of the network suite, and what each must show.
//
// `read(record, seconds)` boils a trial down to named numbers. `figures(seen, reference)` turns those into
// [name, value, target], where `reference` holds the same streamer's numbers from the row of that name.
// Rows without `seconds` take --seconds. `rivals` are those that run unless --streamers says otherwise.
import { offerWithout } from "../../rig/offer.mjs";
import { atLeast, atMost, under } from "../figures.mjs";
import { span } from "./span.mjs";

const BOTH = ["gcc", "fixed"];
const whole = (record, seconds) => ({ ...span(record, 0, seconds), seconds });
const frozenShare = (seen) => seen.frozen / 1000 / seen.seconds;
const basics = (seen) => [
  ["frames a second", seen.fps],
  ["height", seen.height],
  ["delay p95 (ms)", seen.p95],
];

const drop = {
  title: "20 to 2 Mbit/s and back",
  path: { mbit: 20, delay: 15, queue: 250 },
  changes: [
    { second: 4, path: { mbit: 2 } },
    { second: 16, path: { mbit: 20 } },
  ],
  seconds: 24,
  rivals: BOTH,
  read(record, seconds) {
    const [before, thin] = [span(record, 0, 4), span(record, 7, 16)];
    const returned = record.from + 16_000;
    const full = record.frames.find(({ at, height }) => at >= returned && height === record.fullHeight);
    return {
      frozen: span(record, 0, seconds).frozen,
      frames: thin.fps / before.fps,
      height: thin.height / before.height,
      added: thin.delay - before.delay,
      addedP95: thin.p95 - before.p95,
      back: (full?.at - returned) / 1000,
    };
  },
  figures: (seen) => [
    ["frozen in all (ms)", seen.frozen, under(1000)],
    ["frame rate from 3 s on ÷ before", seen.frames, atLeast(0.92)],
    ["height from 3 s on ÷ before", seen.height, under(1)],
    ["delay p50 from 3 s on, less before (ms)", seen.added, atMost(35)],
    ["delay p95 from 3 s on, less before (ms)", seen.addedP95],
    ["full size after the link's return (s)", seen.back, atMost(5)],
  ],
};

/** A clean link, and the same with random loss. */
function lossRows(prefix, note, script) {
  const row = (title, loss, more) => ({
    title: title + note,
    path: { mbit: 20, delay: 25, loss },
    script,
    rivals: !script && [0, 3].includes(loss) ? BOTH : [],
    ...more,
  });
  const clean = row("Clean, 50 ms round trip", 0, {
    figures: (seen) => [...basics(seen), ["picture (Mbit/s)", seen.picture], ["repairs (Mbit/s)", seen.repair]],
  });
  const lossy = (loss) => {
    const ifMild = (target) => (loss <= 3 ? target : undefined);
    return row(`${loss}% loss`, loss, {
      reference: `${prefix}clean`,
      figures: (seen, reference) => [
        ["frames ÷ the clean link's", seen.fps / reference.fps, ifMild(atLeast(0.9)) ?? atLeast(0.85)],
        ["picture bitrate ÷ the clean link's", seen.picture / reference.picture, ifMild(atLeast(0.6))],
        ["delay p95, less the clean link's (ms)", seen.p95 - reference.p95, ifMild(atMost(25))],
        ["share of the time frozen", frozenShare(seen), ifMild(under(0.02))],
        ["share of the sound concealed", seen.concealed],
      ],
    });
  };
  return Object.fromEntries([[`${prefix}clean`, clean], ...[1, 3, 5].map((n) => [`${prefix}loss${n}`, lossy(n)])]);
}

const wifi = {
  title: "Crowded Wi-Fi",
  path: { mbit: 20, delay: 20 },
  changes: [{ second: 3, path: { loss: 2, burst: 4, stall: 80, period: 3000 } }],
  seconds: 18,
  rivals: BOTH,
  read: (record, seconds) => ({
    ...span(record, 3, seconds),
    calm: span(record, 0, 3).delay,
    creep: span(record, seconds - 6, seconds).delay - span(record, 3, 9).delay,
  }),
  figures: (seen) => [
    ["delay p95, less the calm path's p50 (ms)", seen.p95 - seen.calm, atMost(100)],
    ["delay p50 of the last 6 s, less the first 6 (ms)", seen.creep, atMost(10)],
    ["frames a second", seen.fps],
    ["picture (Mbit/s)", seen.picture],
  ],
};

const steady = {
  title: "A steady 5 Mbit/s",
  path: { mbit: 5, delay: 15 },
  rivals: BOTH,
  figures: (seen) => [
    ["share used, in IP bytes", seen.udp / seen.capacity, atLeast(0.75)],
    ["queueing p50 (ms)", seen.queue, under(15)],
    ["frames a second", seen.fps],
  ],
};

const join = {
  title: "Joining on 30 Mbit/s",
  path: { mbit: 30, delay: 15 },
  ceiling: 15,
  warmup: 0,
  seconds: 5,
  rivals: ["gcc"],
  read(record, seconds) {
    const reached = record.streams.find(({ bitrate }) => bitrate >= 0.95 * 1e6 * join.ceiling);
    return { ...span(record, 2, seconds), reached: (reached?.at - record.streams[0].at) / 1000 };
  },
  figures: (seen) => [
    ["from connecting to 95% of the ceiling (s)", seen.reached, atMost(2)],
    ["picture received from 2 s on (Mbit/s)", seen.picture],
  ],
};

const jitter = {
  title: "100 ms round trip, 10 ms jitter",
  path: { mbit: 20, delay: 50, jitter: 10 },
  rivals: ["gcc"],
  read: (record, seconds) => ({ ...whole(record, seconds), fullHeight: record.fullHeight }),
  figures: (seen) => [
    ["least height ÷ the screen's", seen.leastHeight / seen.fullHeight, atLeast(1)],
    ["picture (Mbit/s)", seen.picture],
  ],
};

const download = (control) => ({
  title: `Bulk TCP (${control}) on 10 Mbit/s`,
  path: { mbit: 10, delay: 15, queue: 100 },
  changes: [{ second: 1, flow: { control } }],
  seconds: 18,
  rivals: ["gcc"],
  read: (record, seconds) => span(record, 8, seconds),
  figures: (seen) => [
    ["kept in the last 10 s, in IP bytes (Mbit/s)", seen.udp, atLeast(2)],
    ["the TCP flow (Mbit/s)", seen.tcp],
    ...basics(seen),
  ],
});

/** Of a full TCP packet's IP bytes, with timestamps. */
const TCP_PAYLOAD = 1448 / 1500;
const broadcast = {
  title: "A 6 Mbit/s broadcast and three guests at 640x360, on 20 Mbit/s",
  path: { mbit: 20, delay: 15, queue: 100 },
  flow: { control: "cubic", mbit: 6 },
  guests: 3,
  size: [640, 360], // three larger pictures are more than two cores decode
  rivals: ["fixed"],
  figures: (seen) => [
    ["share of its rate that the broadcast keeps", (seen.tcp * TCP_PAYLOAD) / broadcast.flow.mbit, atLeast(0.95)],
    ["the guests together (Mbit/s)", seen.udp],
    ["queueing p50 (ms)", seen.queue],
  ],
};

const thin = {
  title: "400 kbit/s",
  path: { mbit: 0.4, delay: 15 },
  rivals: ["gcc"],
  figures: (seen) => [
    ["frames a second", seen.fps, atLeast(10)],
    ["share of the time frozen", frozenShare(seen)],
    ...basics(seen).slice(1),
  ],
};

const rows = {
  drop,
  ...lossRows("", ""),
  ...lossRows("bare-", ", without FlexFEC or playout delay", offerWithout(["flexfec-03"], ["playout-delay"])),
  ...{ wifi, steady, join, jitter, cubic: download("cubic"), bbr: download("bbr"), broadcast, thin },
};

export const ROWS = Object.fromEntries(
  Object.entries(rows).map(([name, row]) => [name, { ceiling: 6, warmup: 3, read: whole, ...row }]),
);
