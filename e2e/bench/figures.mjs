export const sum = (values) => values.reduce((a, b) => a + b, 0);
export const quantile = (values, q) => [...values].sort((a, b) => a - b)[Math.floor(q * (values.length - 1))];

/** NaN if any run lacks the figure, so that a failed measurement cannot meet a target. */
export function median(values) {
  if (values.length === 0 || !values.every(Number.isFinite)) return Number.NaN;
  const sorted = [...values].sort((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

export const atMost = (limit) => ({ text: `≤ ${limit}`, isMet: (value) => value <= limit });
export const atLeast = (limit) => ({ text: `≥ ${limit}`, isMet: (value) => value >= limit });
export const under = (limit) => ({ text: `< ${limit}`, isMet: (value) => value < limit });

/** One row of the report. It may also have `rivals`, the same figure by streamer, and a `group` that it is about. */
export const figure = (name, value, target) => ({ name, value, target: target?.text, met: target?.isMet(value) });

/** A figure whose target, if any, is for its ratio to `rivals.baseline`. */
export function besideBaseline(name, value, rivals, target) {
  const ratio = value / rivals.baseline;
  return { ...figure(name, ratio, target), value, rivals, ratio };
}

/** A figure that `make bench` prints, but docs/performance.md shows only if it misses its target. */
export const detail = (figure) => ({ ...figure, isDetail: true });

export function numberText(value) {
  if (!Number.isFinite(value)) return "not measured";
  const size = Math.abs(value);
  return String(Number(size < 1 ? value.toPrecision(2) : value.toFixed(size < 10 ? 2 : size < 100 ? 1 : 0)));
}

export const boldIfMissed = (text, { met }) => (met === false ? `**${text}**` : text);

/** The first row is the heading. The columns after the first hold numbers. */
export function markdownRows([heading, ...rows]) {
  const alignment = heading.map((_, i) => (i === 0 ? "---" : "--:"));
  return [heading, alignment, ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}

/** A row for each figure, and a column for each rival. A string among the figures is a subheading. */
export function markdownTable(figures) {
  const measured = (rivals) => Object.keys(rivals ?? {}).filter((name) => Number.isFinite(rivals[name]));
  const others = [...new Set(figures.flatMap(({ rivals }) => measured(rivals)))];
  const hasRatios = figures.some(({ ratio }) => ratio !== undefined);
  const heading = ["Figure", "Measured", ...others, ...(hasRatios ? ["÷ baseline"] : []), "Target"];
  function cells(each) {
    if (typeof each === "string") return heading.map((_, i) => (i === 0 ? each : ""));
    const { group, name, value, rivals, ratio, target, met } = each;
    const judged = boldIfMissed(numberText(ratio === undefined ? value : ratio), each);
    return [
      group ? `${group}: ${name}` : name,
      ratio === undefined ? judged : numberText(value),
      ...others.map((other) => (Number.isFinite(rivals?.[other]) ? numberText(rivals[other]) : "")),
      ...(hasRatios ? [ratio === undefined ? "" : judged] : []),
      met === false ? `${target}, missed` : (target ?? ""),
    ];
  }
  return markdownRows([heading, ...figures.map(cells)]);
}
