import { ROWS } from "./rows.mjs";
import { STREAMERS } from "./streamers.mjs";

function pick(option, text, known) {
  const names = text?.split(",").map((name) => name.trim().toLowerCase());
  const unknown = names?.find((name) => !known.includes(name));
  if (unknown !== undefined) throw new Error(`--${option} takes any of ${known.join(",")}, not "${unknown}"`);
  return names;
}

/** Checks the network suite's options. Without --streamers, each row has its own. */
export function readChoices({ only, streamers, screen = "1280x720" }) {
  const size = /^\s*(\d{3,4})\s*x\s*(\d{3,4})\s*$/i.exec(screen);
  if (!size) throw new Error(`--screen takes a size such as 960x540, not "${screen}"`);
  return {
    rows: pick("only", only, Object.keys(ROWS)) ?? Object.keys(ROWS),
    streamers: pick("streamers", streamers, Object.keys(STREAMERS)),
    size: size.slice(1).map(Number),
  };
}
