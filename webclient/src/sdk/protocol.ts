// The JSON messages of docs/protocol.md.

export const protocolVersion = 1;

export type Right = "pad" | "keyboard" | "mouse";

/** The host's error codes, and two that only the page can see: `host-gone` and `no-webrtc`. */
export type FailureCode =
  | "wrong-code"
  | "too-many-tries"
  | "room-full"
  | "old-page"
  | "bad-message"
  | "no-h264"
  | "unreachable"
  | "host-closed"
  | "host-failed"
  | "host-gone"
  | "no-webrtc";

/** Why a connection ended. The message names the cause and the cure. */
export interface Failure {
  code: FailureCode;
  message: string;
}

export interface SeatedPad {
  session: number;
  /** From 1; 0 when no seat is free. */
  seat: number;
  /** The number that the game shows. */
  player: number;
}

/** What keeps the picture from being better. `host` is its CPU, and `uplink` the streamer's cap. */
export type Limit = "none" | "network" | "host" | "uplink" | "device" | "saver";

export interface Status {
  rights: Right[];
  pads: SeatedPad[];
  limit: Limit;
  notice: string;
}

export interface Pong {
  sent: number;
  clock: number;
}

export type HostSignal =
  | { type: "welcome"; guest: string; name: string; rights?: Right[] }
  | { type: "offer"; generation: number; sdp: string }
  | ({ type: "error" } & Failure);

export type PageSignal =
  | { type: "join"; protocol: number; code: string; name: string }
  | { type: "answer"; generation: number; sdp: string }
  | { type: "candidate"; generation: number; candidate: string };

export type PageControl = { type: "ping"; sent: number } | { type: "ceiling"; height: number; bitrate: number };

export type HostControl = ({ type: "pong" } & Pong) | ({ type: "status" } & Partial<Status>);

/** Returns undefined for anything but a JSON object with a type. */
export function parseMessage<Message extends { type: string }>(data: unknown): Message | undefined {
  try {
    const message = JSON.parse(String(data));
    return typeof message.type === "string" ? message : undefined;
  } catch {
    return undefined;
  }
}
