// The links of the network suite, and what each must show. The rows are in rows/, by kind.
//
// `read(record, seconds)` boils a trial down to named numbers. `figures(seen, reference)` turns those into
// figures, where `reference` holds the same streamer's numbers from the row of that name.
// Rows without `seconds` take --seconds. `rivals` are those that run unless --streamers says otherwise.
// `changes` come at their second of the timed span, which is negative during the warm-up.
// The fixed rate is `fixedMbit`, or else the ceiling. --only also takes a `group`, for all of its rows.
import { capacityRows } from "./rows/capacity.mjs";
import { WARMUP, whole } from "./rows/common.mjs";
import { dropoutRows } from "./rows/dropouts.mjs";
import { fairnessRows } from "./rows/fairness.mjs";
import { jitterRows } from "./rows/jitter.mjs";
import { lossRows } from "./rows/loss.mjs";
import { textRows } from "./rows/text.mjs";
import { traceRows } from "./rows/traces.mjs";

/** All rows by name, each after its reference. Without `dropouts` or `traces`, those rows have their defaults. */
export function makeRows({ dropouts, traces } = {}) {
  const rows = {
    ...capacityRows,
    ...lossRows,
    ...jitterRows,
    ...fairnessRows,
    ...dropoutRows(dropouts),
    ...traceRows(traces),
    ...textRows,
  };
  return Object.fromEntries(
    Object.entries(rows).map(([name, row]) => [name, { ceiling: 6, warmup: WARMUP, read: whole, ...row }]),
  );
}
