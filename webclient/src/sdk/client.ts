import { Emitter } from "./emitter";
import { failures, refusedOffer } from "./failures";
import { Haptics } from "./haptics";
import { BrowserInput, type InputNews } from "./input/browser";
import type { KeyMap } from "./input/keymap";
import type { PadLayouts } from "./input/layout";
import type { PadState } from "./input/pad";
import { decodesH264, Media, type Sound } from "./media";
import { Peer } from "./peer";
import {
  type Failure,
  type HostControl,
  type HostSignal,
  type PageSignal,
  protocolVersion,
  type Status,
} from "./protocol";
import { Ceiling } from "./quality/ceiling";
import { openSignalling } from "./signalling";
import { StatsMonitor } from "./stats/monitor";
import type { Stats } from "./stats/summary";

export interface ClientOptions {
  /** The address of the host's page. */
  url: string | URL;
  /** The room code, as typed. */
  code: string;
  name?: string;
  /** A cap on the picture, in bits a second, to save data. */
  maxBitrate?: number;
  /** An embedding app's own motor, in place of the browser's. */
  motor?: ConstructorParameters<typeof Haptics>[0];
  video: HTMLVideoElement;
  audio: HTMLAudioElement;
}

export interface ClientEvents extends InputNews {
  welcome: { guest: string; name: string };
  /** The first picture is showing. */
  playing: undefined;
  /** Rights, seats, the picture's limit or the host's notice changed. */
  status: Status;
  sound: Sound;
  /** Whether the host has gone quiet. It may come back. */
  stalled: boolean;
  /** Once a second, while switched on by `measure`. */
  stats: Stats;
  /** The last event. Leaving does not cause it. */
  ended: Failure;
}

/** One visit to a room. Listen for events, then `join`; to come back after the end, make another. */
export class Client extends Emitter<ClientEvents> {
  readonly haptics: Haptics;
  private readonly life = new AbortController();
  private readonly media: Media;
  private readonly input: BrowserInput;
  private peer?: Peer;
  private ceiling?: Ceiling;
  private maxBitrate: number;
  private monitor?: StatsMonitor;

  constructor(private readonly options: ClientOptions) {
    super();
    this.maxBitrate = options.maxBitrate ?? 0;
    this.media = new Media(options.video, options.audio, (sound) => this.emit("sound", sound));
    this.haptics = new Haptics(options.motor, this.life.signal);
    this.input = new BrowserInput(
      options.video,
      {
        send: (packet) => this.peer?.sendPacket(packet) ?? false,
        rumble: (slot, pad, rumble) => this.haptics.play(slot, pad, rumble),
        physicalPad: (inUse) => this.emit("physicalPad", inUse),
        paused: (paused) => this.emit("paused", paused),
        unmappedPads: (names) => this.emit("unmappedPads", names),
      },
      this.life.signal,
    );
  }

  join(): void {
    const { url, code, name = "", video } = this.options;
    const { signal } = this.life;
    // The socket comes first: its handshake runs while the browser starts WebRTC.
    const send = openSignalling(
      url,
      {
        open: () => send({ type: "join", protocol: protocolVersion, code, name }),
        message: (message) => this.onSignal(message),
        lost: (failure) => this.end(failure),
      },
      signal,
    );
    video.addEventListener("playing", () => this.emit("playing", undefined), { once: true, signal });
    if (!window.RTCPeerConnection) this.end(failures.noWebRTC);
    else if (!decodesH264()) this.end(failures.noH264);
    else {
      this.peer = this.createPeer(send);
      this.ceiling = new Ceiling(this.peer, () => this.maxBitrate, signal);
    }
  }

  /** Leaves the room, and frees all that this client holds. */
  leave(): void {
    if (this.life.signal.aborted) return;
    this.life.abort();
    this.measure(false);
    this.peer?.close();
    this.media.detach();
  }

  /** To start blocked sound, call this with false while handling a tap. */
  setMuted(muted: boolean): void {
    this.media.setMuted(muted);
  }

  /** Caps the picture, in bits a second; 0 lifts the cap. */
  setMaxBitrate(bitrate: number): void {
    this.maxBitrate = bitrate;
    this.ceiling?.send();
  }

  /** Sets the state of on-screen controls. They share a seat with the keys and the first pad. */
  setTouchPad(state: PadState): void {
    this.input.setTouchPad(state);
  }

  /** Sets which keys work the pad while the guest lacks the keyboard right. */
  setKeyMap(map: KeyMap): void {
    this.input.setKeyMap(map);
  }

  /** Sets the layouts of pads that have no standard mapping. `PadSetup` learns one. */
  setPadLayouts(layouts: PadLayouts): void {
    this.input.setPadLayouts(layouts);
  }

  /** Sends the mouse's motion in place of its position, until Escape. Call it while handling a click. */
  lockPointer(): Promise<void> {
    return this.input.lockPointer();
  }

  /** Switches `stats` events on or off. While off, nothing is done for each frame. */
  measure(on: boolean): void {
    this.monitor?.stop();
    this.monitor = undefined;
    if (!on || !this.peer || this.life.signal.aborted) return;
    this.monitor = new StatsMonitor(this.peer, this.options.video, (stats) => this.emit("stats", stats));
  }

  private createPeer(signal: (message: PageSignal) => void): Peer {
    return new Peer({
      signal,
      track: (track) => this.media.attach(track),
      controlOpen: () => this.ceiling?.send(),
      control: (message) => this.onControl(message),
      packet: (packet) => this.input.receive(packet),
      state: (state) => {
        if (state === "disconnected") this.input.releaseAll();
        if (state === "failed") this.end(failures.unreachable);
        else this.emit("stalled", state === "disconnected");
      },
    });
  }

  private onSignal(message: HostSignal): void {
    switch (message.type) {
      case "welcome":
        this.emit("welcome", { guest: message.guest, name: message.name });
        this.setStatus(message);
        break;
      case "offer":
        this.peer?.answer(message.generation, message.sdp).catch((cause) => this.end(refusedOffer(cause)));
        break;
      case "error":
        this.end({ code: message.code, message: message.message });
        break;
    }
  }

  private onControl(message: HostControl): void {
    if (message.type === "status") this.setStatus(message);
    else if (message.type === "pong") this.monitor?.onPong(message);
  }

  private setStatus({ rights, pads, limit, notice }: Partial<Status>): void {
    const status = { rights: rights ?? [], pads: pads ?? [], limit: limit ?? "none", notice: notice ?? "" };
    this.input.setRights(status.rights);
    this.emit("status", status);
  }

  private end(failure: Failure): void {
    if (this.life.signal.aborted) return;
    this.leave();
    this.emit("ended", failure);
  }
}
