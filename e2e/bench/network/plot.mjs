// Draws a row's timelines as an SVG. Its colours are mid-tones, which read on a light page and on a dark one.
const INK = "#7d8590";
const STYLES = {
  passpad: { label: "passpad", colour: "#1f9d6b", width: 2.5 },
  gcc: { label: "pion's GCC", colour: "#d9822b", width: 1.5 },
  fixed: { label: "fixed rate", colour: "#8b6fe0", width: 1.5 },
};
const CAPACITY = { label: "capacity", colour: INK, width: 1.5, dashes: "4 3" };
const PANELS = {
  estimate: "Estimate (Mbit/s)",
  height: "Height (pixels)",
  fps: "Frames a second",
  delay: "Glass to glass (ms)",
};
const [WIDTH, HEAD, CELL_WIDTH, CELL_HEIGHT, PLOT_WIDTH, PLOT_HEIGHT] = [720, 48, 360, 150, 300, 96];

const text = (x, y, words, more = "") => `<text x="${x}" y="${y}" ${more}>${words}</text>`;
const stroke = (d, { colour, width, dashes = "none" }) =>
  `<path d="${d}" fill="none" stroke="${colour}" stroke-width="${width}" stroke-dasharray="${dashes}" stroke-linecap="round" stroke-linejoin="round"/>`;

function roundUp(value) {
  const unit = 10 ** Math.floor(Math.log10(value || 1));
  return unit * [1, 2, 3, 4, 6, 8, 10].find((step) => step * unit >= value);
}

function panel(key, timelines) {
  const spans = Object.values(timelines).reduce((a, b) => (b.length > a.length ? b : a));
  const capacities = key === "estimate" ? spans.map((each) => each.capacity) : [];
  const values = Object.values(timelines).flatMap((timeline) => timeline.map((each) => each[key]));
  const top = roundUp(Math.max(0, ...capacities, ...values.filter(Number.isFinite)));
  const x = (second) => ((PLOT_WIDTH * second) / spans.length).toFixed(1);
  const y = (value) => (PLOT_HEIGHT * (1 - value / top)).toFixed(1);

  const parts = [text(0, -10, PANELS[key], 'font-weight="600"')];
  for (const value of [0, top / 2, top]) {
    parts.push(stroke(`M0 ${y(value)}H${PLOT_WIDTH}`, { colour: INK, width: 0.3 }));
    parts.push(text(-6, y(value), Number(value.toFixed(2)), 'text-anchor="end" dy="4"'));
  }
  for (let s = 0; s <= spans.length; s += spans.length > 10 ? 4 : 2) {
    parts.push(text(x(s), PLOT_HEIGHT + 16, `${s} s`, 'text-anchor="middle"'));
  }
  const steps = capacities.map((value, s) => `${s ? "L" : "M"}${x(s)} ${y(value)}H${x(s + 1)}`);
  if (steps.length > 0) parts.push(stroke(steps.join(""), CAPACITY));
  for (const [name, timeline] of Object.entries(timelines).reverse()) {
    // A second with no frame breaks the line.
    const has = (s) => Number.isFinite(timeline[s]?.[key]);
    const points = timeline.map((each, s) =>
      has(s) ? `${has(s - 1) ? "L" : "M"}${x(s + 0.5)} ${y(each[key])}h0` : "",
    );
    parts.push(stroke(points.join(""), STYLES[name]));
  }
  return parts.join("\n");
}

/** `timelines` has a span for each second, by streamer. */
export function plot(title, timelines) {
  const legend = [...Object.keys(timelines).map((name) => STYLES[name]), CAPACITY].map(
    (style, i) => stroke(`M${44 + 120 * i} 34h22`, style) + text(72 + 120 * i, 38, style.label),
  );
  const panels = Object.keys(PANELS).map((key, i) => {
    const corner = [44 + CELL_WIDTH * (i % 2), HEAD + 26 + CELL_HEIGHT * (i >> 1)];
    return `<g transform="translate(${corner})">\n${panel(key, timelines)}\n</g>`;
  });
  const height = HEAD + 2 * CELL_HEIGHT;
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${height}" viewBox="0 0 ${WIDTH} ${height}" font-family="sans-serif" font-size="12" fill="${INK}">`,
    `<title>${title}</title>`,
    text(44, 16, title, 'font-size="14" font-weight="600"'),
    ...legend,
    ...panels,
    "</svg>\n",
  ].join("\n");
}
