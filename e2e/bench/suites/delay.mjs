import { atLeast, atMost, figure, under } from "../figures.mjs";
import { alternate } from "../rounds.mjs";
import { glass, startBaseline, startPasspad, startStage } from "../stage.mjs";
import { peakMemoryMB, watchCPU } from "../usage.mjs";

export const title = "Delay beside the baseline: 720p60, 6 Mbit/s, with sound";

export async function measure({ runs, seconds }) {
  const trial = (startStreamer) => async (scope) => {
    const { url, pid } = await startStreamer(scope, await startStage(scope));
    const coresBusy = watchCPU(scope, pid);
    const seen = await glass(url, seconds, "--keys");
    if (seen.audio_buffer_ms === null) throw new Error(`no sound came from ${url}`);
    const [shown, pressed] = seen.keys_seen.split("/");
    return {
      ...seen,
      keys_shown: shown / pressed,
      cpu_ms_a_frame: (1000 * coresBusy(seen.period)) / seen.decoded_fps,
      memory_mb: peakMemoryMB(pid),
    };
  };
  const { results, middle } = await alternate(runs, { passpad: trial(startPasspad), baseline: trial(startBaseline) });

  const ours = (key) => middle("passpad", key);
  const compared = (name, unit, key, target) => [
    figure(`${name}, passpad (${unit})`, ours(key)),
    figure(`${name}, baseline (${unit})`, middle("baseline", key)),
    figure(`${name}, passpad ÷ baseline`, ours(key) / middle("baseline", key), target),
  ];
  const figures = [
    ...compared("Glass to glass p50", "ms", "glass_p50", atMost(0.45)),
    ...compared("Glass to glass p95", "ms", "glass_p95", atMost(0.5)),
    ...compared("Frames shown", "a second", "fps", atLeast(1)),
    ...compared("Bitrate", "kbit/s", "kbps", atLeast(0.9)),
    ...compared("Host CPU a frame", "ms", "cpu_ms_a_frame"),
    figure("Key to photon p50 (ms)", ours("key_p50")),
    figure("Key to photon p50 less glass to glass p50 (ms)", ours("key_p50") - ours("glass_p50"), atMost(25)),
    figure("Share of key presses seen in the picture", ours("keys_shown")),
    figure("First picture after opening the link (ms)", ours("first_frame_ms"), atMost(700)),
    figure("Host's peak memory (MB)", ours("memory_mb"), under(100)),
  ];
  return { figures, results };
}
