import { html, setText } from "../common/dom";
import { group } from "./fields";
import { bitrateText, delayText, limitTexts } from "./guest-words";
import type { Sample } from "./history";
import { plot } from "./plot";
import type { Guest } from "./room";

/** One guest's stream, now and over the last minute. */
export function guestFigures() {
  const [delay, bitrate, size, loss] = [html("dd", "delay"), html("dd", "bitrate"), html("dd"), html("dd")];
  const figures = Object.entries({ "Round trip": delay, Bitrate: bitrate, Picture: size, Loss: loss });
  const [trend, peaks, limit] = [plot(), html("span", "grow"), html("p", "quiet")];
  const element = group(
    "Connection",
    html("dl", "figures", ...figures.map(([label, value]) => html("div", {}, html("dt", {}, label), value))),
    trend.element,
    html("small", "line", peaks, "now"),
    limit,
  );

  function update({ stream, away }: Guest, samples: Sample[]) {
    const peak = (key: "delayMs" | "bitrate") => Math.max(0, ...samples.map((sample) => sample[key]));
    setText(delay, delayText(stream.round_trip_ms));
    setText(bitrate, bitrateText(samples.at(-1)?.bitrate ?? 0));
    setText(size, `${stream.width}×${stream.height}`);
    setText(loss, `${(100 * stream.loss).toFixed(1)}%`);
    setText(peaks, `The last minute, with peaks of ${delayText(peak("delayMs"))} and ${bitrateText(peak("bitrate"))}`);
    setText(limit, away ? "They have dropped, and their place is held." : limitTexts[stream.limit]);
    trend.update(samples);
  }
  return { element, update };
}
