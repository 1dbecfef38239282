import { timeStreamer } from "../delay.mjs";
import { atMost, detail, figure } from "../figures.mjs";
import { alternate } from "../rounds.mjs";
import { startPasspad } from "../testbed.mjs";

export const title = "Sharing one window, at 720p60";

export async function measure({ runs, seconds }) {
  const trial = (source) => (scope) => timeStreamer(scope, startPasspad, { seconds, source });
  const { results, middle } = await alternate(runs, { window: trial("window:probe"), screen: trial("screen") });

  const added = (key) => middle("window", key) - middle("screen", key);
  const figures = [
    figure("Glass to glass p50, above that of the whole screen (ms)", added("glass_p50"), atMost(3)),
    detail(figure("Host CPU a frame, above that of the whole screen (ms)", added("cpu_ms_a_frame"))),
  ];
  return { figures, results };
}
