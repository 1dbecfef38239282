import { timeStreamer } from "../delay.mjs";
import { atLeast, detail, figure, under } from "../figures.mjs";
import { readCodecs, readScreen } from "../options.mjs";
import { alternate } from "../rounds.mjs";
import { startPasspad } from "../testbed.mjs";

export const title = "Each codec by itself, at 6 Mbit/s";

const FULL_HD = [1920, 1080];

export const readChoices = ({ codecs, screen }) => ({
  codecs: [...new Set(["h264", ...(readCodecs(codecs) ?? ["vp9", "av1"])])],
  size: readScreen(screen) ?? [960, 540],
});

export async function measure({ runs, seconds, codecs, size }) {
  const trialsAt = (size) =>
    Object.fromEntries(
      codecs.map((codec) => {
        const more = ["--codecs", codec, "--min-height", String(size[1])]; // or a slow codec would send less
        return [codec, (scope) => timeStreamer(scope, startPasspad, { seconds, size, more })];
      }),
    );
  const { results, middle } = await alternate(runs, trialsAt(size));
  const large = await alternate(1, trialsAt(FULL_HD));
  const figures = codecs.flatMap((codec) => {
    const [ours, h264] = [(key) => middle(codec, key), (key) => middle("h264", key)];
    const besideH264 = (...row) => (codec === "h264" ? [] : [figure(...row)]);
    return [
      figure("frames shown a second", ours("fps")),
      figure("glass to glass p50 (ms)", ours("glass_p50")),
      figure("host CPU a frame (ms)", ours("cpu_ms_a_frame")),
      figure("peak memory at 1080p (MB)", large.middle(codec, "memory_mb"), under(150)),
      ...besideH264("frames ÷ H.264's", ours("fps") / h264("fps"), atLeast(0.9)),
      ...besideH264("delay above H.264's (ms)", ours("glass_p50") - h264("glass_p50"), under(15)),
      detail(figure("bitrate (kbit/s)", ours("kbps"))),
    ].map((each) => ({ ...each, group: `\`${codec}\` at ${size[1]}p` }));
  });
  return { figures, results: { ...results, "1080p": large.results } };
}
