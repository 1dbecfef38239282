// Links whose capacity follows a trace, each beside a steady link at the trace's mean.
import { atLeast, atMost, detail, figure, sum } from "../../figures.mjs";
import { linkGaps, longLinkGaps, msWithin } from "../gaps.mjs";
import { idealSender } from "../ideal.mjs";
import { timeline } from "../span.mjs";
import { generateTrace, meanMbit } from "../traces.mjs";
import { basics, cleanRow, whole } from "./common.mjs";

const [WARMUP, SECONDS, CEILING] = [5, 25, 6];
const A_THIRD = { ...atLeast(1 / 3), text: "≥ 1/3" };

function read(record, seconds) {
  const [from, until] = [record.from, record.from + 1000 * seconds];
  const spans = timeline(record, seconds);
  const usable = spans.map(({ capacity }) => Math.min(capacity, CEILING));
  const [ideal, idealClean] = [linkGaps(record), []].map((gaps) => idealSender(gaps, from, until));
  return {
    ...whole(record, seconds),
    gaps: msWithin(longLinkGaps(record), from, until),
    used: sum(spans.map(({ udp }, s) => Math.min(udp || 0, usable[s]))) / sum(usable),
    idealFrozen: ideal.frozen,
    idealFrames: ideal.frames / idealClean.frames,
  };
}

const figures = (seen, clean) => [
  figure("the link's own gaps (ms)", seen.gaps),
  figure("frozen beyond those (ms)", seen.frozen - seen.gaps, atMost(1000)),
  figure("delay p50 above clean (ms)", seen.delay - clean.delay, atMost(25)),
  figure("frames ÷ clean", seen.fps / clean.fps, atLeast(0.7)),
  figure("the same for an ideal sender", seen.idealFrames),
  figure("capacity used", seen.used, A_THIRD),
  detail(figure("an ideal sender's time frozen beyond the gaps (ms)", seen.idealFrozen - seen.gaps)),
  ...basics(seen),
];

function rowsOf({ name, times }) {
  const mbit = Number(meanMbit(times).toFixed(2));
  const path = { mbit, delay: 20, queue: 500 };
  const both = { ceiling: CEILING, fixedMbit: Math.min(CEILING, mbit / 2), warmup: WARMUP };
  const reference = `clean-${mbit}mbit`;
  const row = {
    ...both,
    title: `Trace ${name}, ${mbit} Mbit/s on average`,
    group: "traces",
    path,
    // The trace starts with the first frame, so that every streamer is timed on the same part of it.
    changes: [{ second: -WARMUP, path: { trace: times } }],
    seconds: SECONDS,
    reference,
    rivals: ["fixed"],
    read,
    figures,
  };
  return [
    [reference, cleanRow(`Clean, ${mbit} Mbit/s`, path, both)],
    [`trace-${name}`, row],
  ];
}

export const traceRows = (traces = [{ name: "generated", times: generateTrace() }]) =>
  Object.fromEntries(traces.flatMap(rowsOf));
