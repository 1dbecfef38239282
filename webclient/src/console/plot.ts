import { svg } from "../common/dom";
import { historyMs, type Sample } from "./history";

const height = 100;
/** The least that a plot's top stands for, so that noise on a good link stays flat. */
const leastTop = { delayMs: 50, bitrate: 1e6 };

/** The last minute of bitrate, as an area, and of delay, as a line. Each has its own scale. */
export function plot() {
  const [area, line] = [svg("polygon", { class: "bitrate" }), svg("polyline", { class: "delay" })];
  const element = svg(
    "svg",
    {
      class: "plot",
      viewBox: `0 0 ${historyMs / 1000} ${height}`,
      preserveAspectRatio: "none",
      role: "img",
      "aria-label": "Bitrate and delay over the last minute",
    },
    area,
    line,
  );

  function update(samples: Sample[]) {
    const end = samples.at(-1)?.at ?? 0;
    const x = (at = end) => ((at - end + historyMs) / 1000).toFixed(1);
    const points = (key: keyof typeof leastTop) => {
      const top = 1.15 * Math.max(leastTop[key], ...samples.map((sample) => sample[key]));
      return samples
        .map((sample) => `${x(sample.at)},${(height * (0.96 - (0.96 * sample[key]) / top)).toFixed(0)}`)
        .join(" ");
    };
    area.setAttribute("points", `${x(samples[0]?.at)},${height} ${points("bitrate")} ${x()},${height}`);
    line.setAttribute("points", points("delayMs"));
  }
  return { element, update };
}
