// Links that the stream shares with TCP.
import { atLeast, detail, figure } from "../../figures.mjs";
import { span } from "../span.mjs";
import { basics } from "./common.mjs";

const download = (control) => ({
  title: `Bulk TCP (${control}) on 10 Mbit/s`,
  path: { mbit: 10, delay: 15, queue: 100 },
  changes: [{ second: 1, flow: { control } }],
  seconds: 18,
  rivals: ["gcc"],
  read: (record, seconds) => span(record, 8, seconds),
  figures: (seen) => [
    figure("bitrate kept, in IP bytes (Mbit/s)", seen.udp, atLeast(2)),
    detail(figure("the TCP flow (Mbit/s)", seen.tcp)),
    ...basics(seen),
  ],
});

/** Of a full TCP packet's IP bytes, with timestamps. */
const TCP_PAYLOAD = 1448 / 1500;
const broadcast = {
  title: "A 6 Mbit/s broadcast and three guests at 360p, on 20 Mbit/s",
  path: { mbit: 20, delay: 15, queue: 100 },
  flow: { control: "cubic", mbit: 6 },
  guests: 3,
  size: [640, 360], // three larger streams are more than two cores decode
  rivals: ["fixed"],
  figures: (seen) => [
    figure("share that the broadcast keeps", (seen.tcp * TCP_PAYLOAD) / broadcast.flow.mbit, atLeast(0.95)),
    detail(figure("the guests together (Mbit/s)", seen.udp)),
    detail(figure("queueing delay p50 (ms)", seen.queue)),
  ],
};

export const fairnessRows = { cubic: download("cubic"), bbr: download("bbr"), broadcast };
