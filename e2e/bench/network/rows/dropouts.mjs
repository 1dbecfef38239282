// A wide link that drops everything for a moment in each period, as Wi-Fi does when it scans.
import { atLeast, atMost, detail, figure, sum } from "../../figures.mjs";
import { linkGaps, msWithin } from "../gaps.mjs";
import { timeline } from "../span.mjs";
import { basics, cleanRow, WARMUP, whole } from "./common.mjs";

const PATH = { mbit: 30, delay: 20 };
const USUAL = [
  { dropout: 100, period: 1500 },
  { dropout: 220, period: 2500 },
  { dropout: 500, period: 4000 },
  { dropout: 300, period: 10_000 },
];
/** How long the video may stay frozen after each dropout. */
const RECOVERY_MS = 150;

function read(record, seconds) {
  const timed = (gaps) => msWithin(gaps, record.from, record.from + 1000 * seconds);
  const gaps = linkGaps(record);
  // By the second, since a video that has shrunk may have few frames.
  const heights = timeline(record, seconds).flatMap(({ height }) => height ?? []);
  const withRecovery = gaps.map(([from, until]) => [from, until + RECOVERY_MS]);
  return {
    ...whole(record, seconds),
    meanHeight: sum(heights) / heights.length,
    down: timed(gaps),
    // A dropout whose recovery is only partly timed counts in part.
    dropouts: (timed(withRecovery) - timed(gaps)) / RECOVERY_MS,
  };
}

function figures(seen, clean) {
  const shareUp = 1 - seen.down / 1000 / seen.seconds;
  return [
    figure("frames ÷ clean, while the link is up", seen.fps / clean.fps / shareUp, atLeast(0.9)),
    figure("mean height ÷ clean", seen.meanHeight / clean.height, atLeast(0.75)),
    figure("bitrate ÷ clean", seen.picture / clean.picture, atLeast(0.6)),
    figure("frozen beyond each dropout (ms)", (seen.frozen - seen.down) / seen.dropouts, atMost(RECOVERY_MS)),
    detail(figure("keyframes", seen.keyframes)),
    ...basics(seen),
  ];
}

const row = ({ dropout, period }) => ({
  title: `Dropouts of ${dropout} ms in every ${period}`,
  group: "dropouts",
  path: PATH,
  changes: [{ second: -WARMUP, path: { dropout, period } }],
  seconds: Math.max(20, Math.ceil((3 * period) / 1000)),
  reference: "dropouts-clean",
  rivals: ["fixed"],
  read,
  figures,
});

export const dropoutRows = (patterns = USUAL) => ({
  "dropouts-clean": cleanRow("Clean, 30 Mbit/s", PATH),
  ...Object.fromEntries(patterns.map((each) => [`dropouts-${each.dropout}-${each.period}`, row(each)])),
});
