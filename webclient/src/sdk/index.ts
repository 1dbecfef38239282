// The client SDK: all that a page needs to join a host, show its picture and send input. It draws nothing.
export { Client, type ClientEvents, type ClientOptions } from "./client";
export * from "./haptics";
export { type KeyBinding, keyMap } from "./input/keymap";
export type { ButtonName, Control, PadState } from "./input/pad";
export { atRest, merge, press, tilt } from "./input/pad";
export type { Sound } from "./media";
export type { Failure, FailureCode, Limit, Right, SeatedPad, Status } from "./protocol";
export type { Stats } from "./stats/summary";
