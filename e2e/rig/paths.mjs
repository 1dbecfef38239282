import { accessSync, constants, mkdirSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));

const TOOLS = join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "passpad");

// Browsers go by several names, and a setting overrides them all.
const CANDIDATES = {
  passpad: [process.env.PASSPAD_BIN ?? join(ROOT, "bin/passpad")],
  chromium: process.env.PASSPAD_CHROMIUM
    ? [process.env.PASSPAD_CHROMIUM]
    : ["chromium", "chromium-browser", "google-chrome"],
  firefox: process.env.PASSPAD_FIREFOX ? [process.env.PASSPAD_FIREFOX] : ["firefox-esr", "firefox"],
  // scripts/need puts these here.
  mediamtx: [join(TOOLS, "mediamtx/bin/mediamtx"), "mediamtx"],
  livekit: [join(TOOLS, "livekit-v1.13.5/server"), "livekit-server"],
};
const FOLDERS = [...process.env.PATH.split(delimiter), "/usr/games", "/usr/sbin"];

function isExecutable(path) {
  try {
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

/** The path of a program, or undefined where it is not installed. */
export function findProgram(name) {
  return (CANDIDATES[name] ?? [name])
    .flatMap((file) => (file.includes("/") ? [resolve(file)] : FOLDERS.map((folder) => join(folder, file))))
    .find(isExecutable);
}

export function program(name) {
  const path = findProgram(name);
  if (path) return path;
  throw new Error(name === "passpad" ? "passpad is not built: run `make build`" : `${name} is not installed`);
}

function withFolder(path) {
  mkdirSync(dirname(path), { recursive: true });
  return path;
}

/** Where to keep a screenshot or a result. */
export const outPath = (name) => withFolder(join(ROOT, "out", name));

/** Where to keep something built. */
export const cachePath = (name) => withFolder(join(TOOLS, "e2e", name));
