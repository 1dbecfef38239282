// The JSON messages of docs/protocol.md.

export const protocolVersion = 1;

export type Right = "pad" | "keyboard" | "mouse";

/** The host's error codes, and two that it cannot give itself: `host-gone` and `no-webrtc`. */
export type FailureCode =
  | "wrong-code"
  | "too-many-tries"
  | "used-ticket"
  | "moved"
  | "removed"
  | "banned"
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

export interface Seat {
  seat: number;
  /** The number that the game shows. */
  player?: number;
  /** The holder's ID and name; neither while the seat is free. The name is a stranger's text. */
  guest?: string;
  name?: string;
  /** The holder has dropped, and the seat waits for them. */
  away?: boolean;
  /** When the turn ends, by `Date.now()`, if someone waits for that. */
  ends?: number;
}

export interface Place {
  /** From 1. */
  place: number;
  /** Set once the guest is asked whether they are ready, by `Date.now()`. */
  answerBy?: number;
  ready: boolean;
}

export interface Status {
  /** This guest's ID. */
  guest: string;
  seats: Seat[];
  /** The guest waits to be admitted. */
  knocking: boolean;
  /** Undefined unless the guest waits for a seat. */
  queue?: Place;
  rights: Right[];
  pads: SeatedPad[];
  limit: Limit;
  notice: string;
}

export const noStatus: Status = {
  guest: "",
  rights: [],
  pads: [],
  seats: [],
  knocking: false,
  limit: "none",
  notice: "",
};

/** A status as the host sends it, with times on its own clock. */
export interface HostStatus extends Partial<Omit<Status, "queue">> {
  serial: number;
  now: number;
  stream: "direct" | "none";
  queue?: { place: number; answer_by?: number; ready?: boolean };
}

export function readStatus(
  { now, queue, rights, pads, seats, knocking, limit, notice }: HostStatus,
  guest: string,
): Status {
  const here = (moment?: number) => moment && moment - now + Date.now();
  return {
    guest,
    rights: rights ?? [],
    pads: pads ?? [],
    seats: (seats ?? []).map((seat) => ({ ...seat, ends: here(seat.ends) })),
    knocking: knocking ?? false,
    queue: queue && { place: queue.place, answerBy: here(queue.answer_by), ready: queue.ready ?? false },
    limit: limit ?? "none",
    notice: notice ?? "",
  };
}

export interface Pong {
  sent: number;
  clock: number;
}

export interface Offer {
  generation: number;
  sdp: string;
  servers?: RTCIceServer[];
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
}

export interface Person {
  id: string;
  name: string;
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
}

export type ModeratorOrder =
  { type: "admit" | "remove"; guest: string } | { type: "skip"; seat: number } | { type: "freeze" };

export type HostMessage =
  | ({ type: "welcome"; guest: string; name: string; rights: Right[]; token: string } & Hello)
  | ({ type: "hello" } & Hello)
  | ({ type: "offer" } & Offer)
  | { type: "candidate"; generation: number; candidate: string }
  | { type: "restart"; generation: number }
  | ({ type: "status" } & HostStatus)
  | ({ type: "overview" } & Overview)
  | { type: "declined"; message: string }
  | ({ type: "pong" } & Pong)
  | { type: "ticket"; ticket: string; seconds: number }
  | { type: "room"; address: string }
  | { type: "beat" }
  | ({ type: "error" } & Failure);

export type PageMessage =
  | ({ type: "join" } & Join)
  | { type: "join"; role: "moderator"; protocol: number; code: string }
  | ModeratorOrder
  | ({ type: "hello" } & Hello)
  | { type: "ready"; generation: number }
  | { type: "answer"; generation: number; sdp: string }
  | { type: "candidate"; generation: number; candidate: string }
  | { type: "ping"; sent: number }
  | { type: "ceiling"; height: number; bitrate: number }
  | { type: "beat" | "move" | "leave" | "raise" | "lower" | "confirm" };

/** Returns undefined for anything but a JSON object with a type. */
export function parseMessage<Message extends { type: string }>(data: unknown): Message | undefined {
  try {
    const message = JSON.parse(String(data));
    return typeof message.type === "string" ? message : undefined;
  } catch {
    return undefined;
  }
}
