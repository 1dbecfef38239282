import { detail, figure } from "../../figures.mjs";
import { span } from "../span.mjs";

export const BOTH = ["gcc", "fixed"];
export const whole = (record, seconds) => ({ ...span(record, 0, seconds), seconds });
export const frozenShare = (seen) => seen.frozen / 1000 / seen.seconds;
export const basics = (seen) =>
  [figure("frames a second", seen.fps), figure("height", seen.height), figure("delay p95 (ms)", seen.p95)].map(detail);

/** Seconds from the first frame to the timed span. */
export const WARMUP = 3;

/** A link without a fault, which other rows are compared with. */
export const cleanRow = (title, path, more) => ({
  title,
  path,
  rivals: ["fixed"],
  figures: (seen) => [
    ...basics(seen),
    detail(figure("delay p50 (ms)", seen.delay)),
    detail(figure("video (Mbit/s)", seen.picture)),
    detail(figure("repairs (Mbit/s)", seen.repair)),
  ],
  ...more,
});
