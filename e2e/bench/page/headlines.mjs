// The five lines for a streamer, which lead the page and stand in the README.
import { median } from "../figures.mjs";

function fixed(value, digits = 0) {
  if (!Number.isFinite(value)) throw new Error("a figure that the headlines quote was not measured");
  return value.toFixed(digits);
}

/** Takes the saved results by table. */
export function headlines({ delay720, busy, first, picture, loss, dropouts, audience }) {
  const middle = (table, trial, key) => median(table.results[trial].map((result) => result[key]));
  const delay = (table, trial) => `${fixed(middle(table, trial, "glass_p50"))} ms`;
  const height = (table) => `${fixed(middle(table, "passpad", "least_height"))}p`;
  const wait = (trial) => `${fixed(middle(first, trial, "first_ms") / 1000, 1)} s`;
  const values = (table, name, group = /./) =>
    table.figures.filter((each) => name.test(each.name) && group.test(each.group)).map(({ value }) => value ?? NaN);

  const gains = values(picture, /^gain \(dB\)/);
  const [framesKept] = values(loss, /^frames ÷/, /^10% loss/);
  const recovery = Math.max(...values(dropouts, /^frozen beyond each dropout/));
  const upload = middle(audience, "many", "upload_kbps") / middle(audience, "one", "upload_kbps");
  return [
    [
      `**Delay.** A guest sees a frame ${delay(delay720, "passpad")} after the game draws it, at ${height(delay720)}.`,
      `The usual GStreamer and x264 pipeline takes ${delay(delay720, "baseline")}.`,
      `On busy cores, the two take ${delay(busy, "passpad")} and ${delay(busy, "baseline")}, at ${height(busy)}.`,
    ],
    [
      `**Joining.** The game appears ${wait("passpad")} after a guest opens the link, against ${wait("baseline")} for that pipeline.`,
    ],
    [
      `**Picture.** At the same bitrate, real games look ${fixed(Math.min(...gains), 1)} to ${fixed(Math.max(...gains), 1)} dB better`,
      "than through that pipeline, in PSNR. Each 3 dB halves the noise.",
    ],
    [
      `**Bad Wi-Fi.** With one packet in ten lost, a guest sees ${fixed(100 * framesKept)}% as many frames as on a clean link.`,
      `After a dropout, the video moves again in about ${fixed(recovery)} ms.`,
    ],
    [
      `**Your PC.** passpad uses ${fixed(middle(delay720, "passpad", "memory_mb"))} MB of memory at ${height(delay720)}.`,
      `Through a server that copies the video (an SFU), 100 watchers need ${fixed(upload, 2)} times the upload of one.`,
    ],
  ]
    .map((sentences) => `- ${sentences.join(" ")}`)
    .join("\n");
}
