// The client SDK: all that a page needs to join a host, show its picture and send input. Only TouchControls draws.
export { Client, type ClientEvents, type ClientOptions } from "./client";
export type { LinkState } from "./connection/connection";
export * from "./haptics";
export { defaultKeyMap, isBindable, type KeyAction, type KeyMap, parseKeyMap, rebind } from "./input/keymap";
export { type PadLayout, type PadLayouts, type PadPart, parsePadLayout } from "./input/layout";
export type { ButtonName, Control, PadState } from "./input/pad";
export { atRest, merge, press, tilt } from "./input/pad";
export { PadSetup } from "./input/pad-setup";
export { connectedPads } from "./input/physical";
export type { Sound } from "./media";
export type {
  Failure,
  FailureCode,
  Limit,
  Place,
  Reservation,
  Right,
  Seat,
  SeatedPad,
  Status,
  Stream,
} from "./protocol";
export { noStatus } from "./protocol";
export type { Stats } from "./stats/summary";
export type { Picture } from "./switcher";
export { TouchControls, type TouchOptions, type TouchSettings } from "./touch";
