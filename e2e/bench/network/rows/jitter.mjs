// Links whose delay varies.
import { atLeast, atMost, detail, figure } from "../../figures.mjs";
import { span } from "../span.mjs";
import { BOTH, basics, whole } from "./common.mjs";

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
    figure("delay p95 above the calm link's p50 (ms)", seen.p95 - seen.calm, atMost(100)),
    detail(figure("growth of delay p50, from the first 6 s to the last (ms)", seen.creep, atMost(10))),
    ...basics(seen),
  ],
};

const jitter = {
  title: "100 ms round trip, 10 ms jitter",
  path: { mbit: 20, delay: 50, jitter: 10 },
  rivals: ["gcc"],
  read: (record, seconds) => ({ ...whole(record, seconds), fullHeight: record.fullHeight }),
  figures: (seen) => [
    figure("least height ÷ the screen's", seen.leastHeight / seen.fullHeight, atLeast(1)),
    detail(figure("video (Mbit/s)", seen.picture)),
  ],
};

export const jitterRows = { wifi, jitter };
