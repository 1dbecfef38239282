// Links that are narrow, or that change their rate.
import { atLeast, atMost, detail, figure, under } from "../../figures.mjs";
import { span } from "../span.mjs";
import { BOTH, basics, frozenShare } from "./common.mjs";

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
      back: (full?.at - returned) / 1000,
    };
  },
  figures: (seen) => [
    figure("time frozen (ms)", seen.frozen, under(1000)),
    figure("time to full size after the return (s)", seen.back, atMost(5)),
    detail(figure("frame rate from 3 s after the fall ÷ before", seen.frames, atLeast(0.92))),
    detail(figure("height from 3 s after the fall ÷ before", seen.height, under(1))),
    detail(figure("added delay p50 from 3 s after the fall (ms)", seen.added, atMost(35))),
  ],
};

const step = (title, more) => ({
  title,
  group: "steps",
  path: { mbit: 12, delay: 15, queue: 250 },
  changes: [{ second: 4, path: { mbit: 1.3 } }],
  fixedMbit: 6,
  seconds: 12,
  rivals: ["fixed"],
  read: (record, seconds) => ({ ...span(record, 7, seconds), frozen: span(record, 4, seconds).frozen }),
  figures: (seen) => [figure("time frozen in the 8 s after the fall (ms)", seen.frozen, atMost(300)), ...basics(seen)],
  ...more,
});

const steady = {
  title: "A steady 5 Mbit/s",
  path: { mbit: 5, delay: 15 },
  rivals: BOTH,
  figures: (seen) => [
    figure("share used, in IP bytes", seen.udp / seen.capacity, atLeast(0.75)),
    detail(figure("queueing delay p50 (ms)", seen.queue, under(15))),
    ...basics(seen),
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
    figure("time to reach a cap of 15 Mbit/s (s)", seen.reached, atMost(2)),
    detail(figure("video received from 2 s on (Mbit/s)", seen.picture)),
  ],
};

const thin = {
  title: "400 kbit/s",
  path: { mbit: 0.4, delay: 15 },
  rivals: ["gcc"],
  figures: (seen) => [
    figure("frames a second", seen.fps, atLeast(10)),
    detail(figure("share of the time frozen", frozenShare(seen))),
    ...basics(seen).slice(1),
  ],
};

export const capacityRows = {
  drop,
  step: step("12 to 1.3 Mbit/s, capped at 6"),
  step15: step("12 to 1.3 Mbit/s, capped at 15", { ceiling: 15 }),
  "step-h264": step("12 to 1.3 Mbit/s, with only H.264 at 540p", { codecs: ["h264"], size: [960, 540] }),
  steady,
  join,
  thin,
};
