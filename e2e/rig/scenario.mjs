import assert from "node:assert/strict";
import { test } from "node:test";
import { findProgram } from "./paths.mjs";
import { withScope } from "./scope.mjs";

const ALWAYS = ["chromium", "setpriv"];
export const SCREEN = ["Xvfb", "cc", "xrandr", "xsetroot", "xdotool"];
export const SOUND = ["pulseaudio", "pactl", "pacat"];

/** A test whose body gets a scope. Without a program that it needs it skips, except in CI, where it fails. */
export function scenario(name, needs, body) {
  const missing = [...ALWAYS, ...needs].filter((each) => !findProgram(each));
  const reason = missing.length > 0 && `not installed: ${missing.join(", ")}`;
  test(name, { skip: process.env.CI !== "true" && reason }, () => {
    assert.ok(!reason, reason);
    return withScope(body);
  });
}
