// A screen that stops moving, on a link too narrow for its full size while it moves.
import { atMost, detail, figure } from "../../figures.mjs";
import { span } from "../span.mjs";

/** The PSNR of brightness, against the screen's own pixels, from which the video counts as sharp. */
const SHARP_DB = 35;
const STOP_SECOND = 4;

function read(record, seconds) {
  const first = record.frames.find(({ presses }) => presses > 0);
  const stopped = first?.at - first?.lag;
  const secondsUntil = (holds) => {
    const forGood = record.stills[record.stills.findLastIndex((still) => !holds(still)) + 1];
    return (forGood?.at - stopped) / 1000;
  };
  return {
    full: secondsUntil(({ height }) => height === record.fullHeight),
    sharp: secondsUntil(({ psnr }) => psnr >= SHARP_DB),
    lastPSNR: record.stills.at(-1)?.psnr,
    stillMbit: span(record, seconds - 2, seconds).udp,
  };
}

const text = {
  title: "Text scrolls and stops, at 2 Mbit/s",
  path: { mbit: 2, delay: 15 },
  showsText: true,
  size: [1280, 720], // a smaller screen would fit the link as it scrolls
  changes: [{ second: STOP_SECOND, stopsText: true }],
  seconds: 12,
  fixedMbit: 1.5,
  rivals: ["fixed"],
  read,
  figures: (seen) => [
    figure("time until it is sharp (s)", seen.sharp, atMost(2)),
    detail(figure("time to full size (s)", seen.full)),
    detail(figure("PSNR at the end, if at full size (dB)", seen.lastPSNR)),
    detail(figure("sent in the last 2 s, with the sound (Mbit/s)", seen.stillMbit)),
  ],
};

export const textRows = { text };
