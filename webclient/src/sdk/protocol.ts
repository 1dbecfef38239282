// The JSON messages of docs/protocol.md.
import type { Failure } from "./failures";
import type { Typed } from "./input/text-sender";
import type { Codec, Delivery, Right, Seat, Status } from "./status";

export const protocolVersion = 1;

export interface SFU {
  kind: "whep" | "livekit";
  url: string;
  token?: string;
}

/** A status as the host sends it, with times on its own clock. */
export interface HostStatus extends Partial<Omit<Status, "queue" | "keysPaused" | "people">> {
  serial: number;
  now: number;
  stream: Delivery;
  sfu?: SFU;
  queue?: { place: number; answer_by?: number; ready?: boolean; stalled?: boolean };
  keys_paused?: boolean;
  typed?: Typed;
  beside_pads?: boolean;
  real_press?: number;
  name_fixed?: boolean;
  public_name?: string;
  pad_only?: boolean;
  people?: Person[];
}

export interface Pong {
  sent: number;
  clock: number;
}

export interface Offer {
  generation: number;
  sdp: string;
  servers?: RTCIceServer[];
  tcp?: boolean;
}

export interface Candidate {
  generation: number;
  candidate: string;
}

export interface Decoders {
  hardware: Codec[];
  failed: Codec[];
  /** A phone or a tablet. */
  mobile: boolean;
  /** What the browser shows more truly than BT.709 at limited range. */
  colours?: "bt709-full" | "bt601";
}

interface Hello {
  protocol: number;
  game: string;
}

interface Join {
  protocol: number;
  code: string;
  name: string;
  client: string;
  token?: string;
  ticket?: string;
  page: string;
  attempt: number;
  generation: number;
  keep: boolean;
  pad_only?: boolean;
}

export interface Person {
  id: string;
  name: string;
  friend?: boolean;
  /** What the stream shows in place of the name. */
  public_name?: string;
  /** In the queue, from 1. */
  place?: number;
}

/** All that a moderator sees. Times are on the host's clock, and lists stop at 40. */
export interface Overview {
  now: number;
  frozen: boolean;
  seats: Seat[];
  knocking: Person[];
  queue: Person[];
  guests: Person[];
  waiting: number;
  present: number;
  /** Guests on the play link have to knock. */
  asking: boolean;
  /** The first in the queue, whatever the search. */
  next?: Person;
  /** How many of the queue and of the guests match the search. */
  found: { queue: number; guests: number };
  /** The limit on the upload, or 0 for none. Only the streamer's phone is told. */
  uplink?: number;
}

export type ModeratorCommand =
  | { type: "admit" | "remove" | "skip" | "call"; guest: string }
  | { type: "skip"; seat: number }
  | { type: "search"; name: string }
  | { type: "seat"; seat: number; guest: string }
  | { type: "uplink"; uplink: number }
  | { type: "freeze" | "resume" };

export type HostMessage =
  | ({
      type: "welcome";
      guest: string;
      name: string;
      rights: Right[];
      token: string;
      click_positions?: boolean;
    } & Hello)
  | ({ type: "hello" } & Hello)
  | ({ type: "offer" } & Offer)
  | ({ type: "candidate" } & Candidate)
  | { type: "restart"; generation: number }
  | ({ type: "status" } & HostStatus)
  | ({ type: "overview" } & Overview)
  | { type: "declined"; message: string; order?: number }
  | { type: "done"; order: number }
  | ({ type: "pong" } & Pong)
  | { type: "ticket"; ticket: string; seconds: number }
  | { type: "room"; address: string }
  | { type: "beat" }
  | ({ type: "error" } & Failure);

export type PageMessage =
  | ({ type: "join" } & Join)
  | { type: "join"; role: "moderator" | "phone"; protocol: number; code: string; token?: string }
  | (ModeratorCommand & { order?: number })
  | ({ type: "hello" } & Hello)
  | { type: "ready"; generation: number; tcp?: boolean }
  | { type: "answer"; generation: number; sdp: string; decoders: Decoders }
  | ({ type: "candidate" } & Candidate)
  | { type: "text"; order: number; text?: string }
  | { type: "press"; order: number; buttons: number }
  | { type: "ping"; sent: number }
  | { type: "ceiling"; height: number; bitrate: number }
  | { type: "decoders"; decoders: Decoders }
  | { type: "rename"; name: string }
  | { type: "pass"; seat: number; guest: string }
  | { type: "pad-only"; pad_only: boolean }
  | { type: "beat" | "move" | "leave" | "raise" | "lower" | "confirm" | "stand" };

/** Returns undefined for anything but a JSON object with a type. */
export function parseMessage<Message extends { type: string }>(data: unknown): Message | undefined {
  try {
    const message = JSON.parse(String(data));
    return typeof message.type === "string" ? message : undefined;
  } catch {
    return undefined;
  }
}
