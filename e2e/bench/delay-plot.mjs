// Draws where a frame's time goes as an SVG, in mid-tones that read on a light page and on a dark one.
const INK = "#7d8590";
const COLOURS = ["#8b6fe0", "#5b8def", "#2aa9c4", "#1f9d6b", "#8fb339", "#d9b32b", "#d9822b", "#d9605b"];
const [WIDTH, LEFT, BAR_WIDTH, ROW] = [720, 90, 560, 30];

const text = (x, y, words) => `<text x="${x}" y="${y + 15}">${words}</text>`;
const box = (x, y, width, colour) =>
  `<rect x="${x.toFixed(1)}" y="${y}" width="${Math.max(0, width).toFixed(1)}" height="20" fill="${colour}"/>`;
const sum = (values) => values.reduce((a, b) => a + b, 0);

/** `steps` holds passpad's milliseconds by step, and `rivals` each other streamer's whole delay. */
export function plotDelay(steps, rivals) {
  const bars = [
    ["passpad", Object.values(steps), COLOURS],
    ...Object.entries(rivals).map(([name, delay]) => [name, [delay], [INK]]),
  ];
  const scale = BAR_WIDTH / Math.max(...bars.map(([, parts]) => sum(parts)));
  const shapes = bars.flatMap(([name, parts, colours], row) => [
    text(0, row * ROW, name),
    ...parts.map((ms, i) => box(LEFT + scale * sum(parts.slice(0, i)), row * ROW, scale * ms, colours[i])),
    text(Math.round(LEFT + scale * sum(parts)) + 6, row * ROW, `${Math.round(sum(parts))} ms`),
  ]);
  const foot = bars.length * ROW;
  const key = Object.keys(steps).flatMap((step, i) => [
    box(i * 90, foot, 8, COLOURS[i]),
    text(i * 90 + 12, foot, step),
  ]);
  const style = `font-family="sans-serif" font-size="13" fill="${INK}"`;
  const body = [...shapes, ...key].join("\n");
  return `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${WIDTH} ${foot + 24}" ${style}>\n${body}\n</svg>\n`;
}
