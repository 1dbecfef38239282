// The client SDK: all that a page needs to join a host, show its video and send input. Only TouchControls draws.
// Only the names here are public.
export { Client } from "./client";
export type { ClientEvents, ClientOptions } from "./client-types";
export type { LinkState } from "./connection/link-state";
export type { Failure, FailureCode } from "./failures";
export type { Haptics } from "./haptics/haptics";
export type { Effect, Motor } from "./haptics/motor";
export { defaultKeyMap, isBindable, type KeyAction, type KeyMap, parseKeyMap, rebind } from "./input/keymap";
export { type PadLayout, type PadLayouts, type PadPart, parsePadLayout } from "./input/layout";
export type { PadState } from "./input/pad";
export { PadSetup } from "./input/pad-setup";
export { connectedPads } from "./input/physical";
export { maxTextLength, type TextOutcome } from "./input/text-sender";
export type { Sound } from "./media";
export type { Stats } from "./stats/summary";
export { type Codec, type Companion, type Limit, noStatus, type Right, type Status } from "./status";
export type { Picture } from "./switcher";
export { TouchControls, type TouchOptions, type TouchSettings } from "./touch/controls";
