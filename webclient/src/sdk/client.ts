import { plainCode } from "../common/link";
import type { ClientEvents, ClientOptions } from "./client-types";
import { Connection } from "./connection/connection";
import { Identity } from "./connection/identity";
import { Emitter } from "./emitter";
import { type Failure, failures } from "./failures";
import { type Haptics, MotorRouter } from "./haptics/haptics";
import { BrowserInput } from "./input/browser";
import type { KeyMap } from "./input/keymap";
import type { PadLayouts } from "./input/layout";
import type { PadState } from "./input/pad";
import { type TextOutcome, TextSender } from "./input/text-sender";
import { Media } from "./media";
import type { HostMessage, HostStatus, SFU } from "./protocol";
import type { DecodeTrouble } from "./quality/limits";
import { QualityReporter } from "./quality/reporter";
import { readStatus } from "./read-status";
import { type Measured, StatsMonitor } from "./stats/monitor";
import { noStatus, type Status } from "./status";
import { type Picture, Switcher } from "./switcher";

// Far more than the host keeps, and far less than a message may hold.
const maxNameLength = 256;

/** One session in a room. It reconnects by itself. Listen for events, then `join`; after the end, make another. */
export class Client extends Emitter<ClientEvents> {
  readonly haptics: Haptics;
  private readonly life = new AbortController();
  private readonly media: Media;
  private readonly switcher: Switcher;
  private readonly input: BrowserInput;
  private readonly texts = new TextSender((message) => this.connection?.sendOnControl(message) ?? false);
  private readonly identity: Identity;
  private connection?: Connection;
  private status = noStatus;
  /** That of the last status, which may come by the socket and by the control channel. */
  private serial = 0;
  private measuring = false;
  private hasVideo = false;
  private readonly quality = new QualityReporter(
    () => this.maxBitrate,
    (decoding) => this.setTrouble({ decoding }),
  );
  private troubles: { lowMTU?: boolean; decoding?: DecodeTrouble } = {};
  private maxBitrate: number;
  private name: string;
  private padOnly: boolean;
  private sfu?: SFU;
  private monitor?: StatsMonitor;

  constructor(private readonly options: ClientOptions) {
    super();
    this.maxBitrate = options.maxBitrate ?? 0;
    this.name = (options.name ?? "").slice(0, maxNameLength);
    this.padOnly = options.padOnly ?? false;
    this.identity = new Identity(new URL(".", options.url) + plainCode(options.code));
    this.media = new Media(
      options.video,
      options.audio,
      {
        audio: (state) => this.closed || this.emit("sound", state),
        videoBlocked: (blocked) => this.closed || this.emit("pictureBlocked", blocked),
      },
      this.life.signal,
    );
    this.switcher = new Switcher(options.url, this.media, this.padOnly ? "none" : "direct", (shown) =>
      this.onSwitch(shown),
    );
    const motors = new MotorRouter(options.motor, this.life.signal);
    this.haptics = motors;
    this.input = new BrowserInput(
      options,
      {
        send: (packet) => this.connection?.supervisor.peer.sendPacket(packet) ?? false,
        askAboutPress: (order, buttons) => this.connection?.sendOnControl({ type: "press", order, buttons }),
        rumble: (slot, pad, rumble) => motors.play(slot, pad, rumble),
        physicalPad: (inUse) => this.emit("physicalPad", inUse),
        paused: (paused) => this.emit("paused", paused),
        pads: (names) => this.emit("pads", names),
        unmappedPads: (names) => this.emit("unmappedPads", names),
      },
      this.life.signal,
    );
  }

  join(): void {
    const { url, code, ticket, video } = this.options;
    const { signal } = this.life;
    if (!window.RTCPeerConnection) {
      this.end(failures.noWebRTC);
      return;
    }
    const onPlaying = () => {
      if (this.hasVideo) return;
      this.hasVideo = true;
      this.emit("playing", undefined);
    };
    video.addEventListener("playing", onPlaying, { signal });
    this.connection = new Connection(
      { url, code, name: this.name, padOnly: this.padOnly, ticket, identity: this.identity },
      {
        decoders: () => this.quality.decoders,
        open: (peer) => {
          this.quality.follow(peer);
          this.measure(this.measuring);
        },
        track: (track) => this.switcher.takeDirect(track),
        packet: (packet) => this.input.receive(packet),
        message: (message) => this.onMessage(message),
        state: (state) => this.emit("link", state),
        lowMTU: (lowMTU) => this.setTrouble({ lowMTU }),
        ended: (failure) => this.end(failure),
      },
    );
    // Only now, since the browser is slow to list its codecs, and the socket's handshake can run meanwhile.
    this.quality.askDevice();
  }

  /** Leaves the room for good, and frees the guest's seats at once. It returns false if the host could not be told. */
  leave(): boolean {
    const told = this.connection?.reachesHost ?? false;
    this.stop(true);
    this.identity.save(undefined);
    return told;
  }

  /** Frees all that this client holds. The host holds the seats, for a reload or the next client with this code. */
  close(): void {
    if (!this.closed) this.identity.saveForNextTab();
    this.stop(false);
  }

  /** Changes the guest's name at once. An empty one brings back the name that the host gave them. */
  setName(name: string): void {
    this.name = name.slice(0, maxNameLength);
    this.connection?.rename(this.name);
  }

  /** Hands a seat of this guest's, by default their first, to one of `status.people`. */
  passPad(guest: string, seat = this.status.seats.find((each) => each.guest === this.status.guest)?.seat): void {
    if (seat) this.connection?.send({ type: "pass", seat, guest });
  }

  /** Gives up the guest's seats. They go on watching, and no input seats them again until `raiseHand(true)`. */
  standUp(): void {
    this.connection?.send({ type: "stand" });
  }

  /** Stops or starts the video and audio. Input and rumble go on. */
  setPadOnly(padOnly: boolean): void {
    if (padOnly === this.padOnly) return;
    this.padOnly = padOnly;
    this.connection?.setPadOnly(padOnly);
    this.followStream();
    this.setStatus(this.status);
  }

  /** Joins the queue for a seat, or leaves it. Lowering a hand also gives back a seat that came from the queue. */
  raiseHand(up: boolean): void {
    this.connection?.send({ type: up ? "raise" : "lower" });
  }

  /** Answers the check that `status.queue.answerBy` announces. */
  confirmReady(): void {
    this.connection?.send({ type: "confirm" });
  }

  /** Asks for a `ticket` event, with which another browser can take over this guest. It returns false if the host cannot be asked. */
  requestTicket(): boolean {
    this.connection?.send({ type: "move" });
    return this.connection?.reachesHost ?? false;
  }

  /** It also does what `resume` does. */
  setMuted(muted: boolean): void {
    this.media.setMuted(muted);
  }

  /** Sets the volume, from 0 to 1. Unlike the audio element's own, it works on an iPhone. */
  setVolume(volume: number): void {
    this.media.setVolume(volume);
  }

  /** Starts blocked video or audio, and leaves the guest's mute as it is. Call it while handling a tap. */
  resume(): void {
    this.media.resume();
  }

  /** Caps the video, in bits a second; 0 lifts the cap. */
  setMaxBitrate(bitrate: number): void {
    this.maxBitrate = bitrate;
    this.quality.send();
  }

  /** Sets the state of on-screen controls. They share a seat with the keys and the first pad. */
  setTouchPad(state: PadState): void {
    this.input.setTouchPad(state);
  }

  /** Sets which keys work the pad while the guest lacks the keyboard right. */
  setKeyMap(map: KeyMap): void {
    this.input.setKeyMap(map);
  }

  /** Has the host type a text, after any earlier ones. It needs the keyboard right. "\n", "\b" and "\x1b" are Enter, Backspace and Escape. */
  sendText(text: string): Promise<TextOutcome> {
    return this.texts.type(text);
  }

  /** Sets the layouts of pads whose standard mapping is missing or wrong. `PadSetup` learns one. */
  setPadLayouts(layouts: PadLayouts): void {
    this.input.setPadLayouts(layouts);
  }

  /** Sends the mouse's motion in place of its position, until Escape. Call it while handling a click. */
  lockPointer(): Promise<void> {
    return this.input.lockPointer();
  }

  /** Makes a finger on the video move the mouse as on a laptop's trackpad, which looks around in a 3D game. */
  setTrackpad(on: boolean): void {
    this.input.setTrackpad(on);
  }

  /** Switches `stats` events on or off. While off, nothing is done for each frame. */
  measure(on: boolean): void {
    this.monitor?.stop();
    this.monitor = undefined;
    this.measuring = on;
    const source = this.measured();
    if (!on || !source || source.life.aborted) return;
    this.monitor = new StatsMonitor(source, this.options.video, (stats) => this.emit("stats", stats));
  }

  private get closed(): boolean {
    return this.life.signal.aborted;
  }

  private measured(): Measured | undefined {
    const { viewer, shown } = this.switcher;
    if (!viewer || shown.from !== "sfu") return this.connection?.supervisor.peer;
    return { life: this.life.signal, sendControl: () => {}, videoStats: () => viewer.videoStats() };
  }

  private get trouble(): Failure | undefined {
    if (this.troubles.lowMTU) return failures.lowMTU;
    return this.troubles.decoding && failures[this.troubles.decoding];
  }

  private setTrouble(change: Partial<Client["troubles"]>): void {
    const before = this.trouble;
    this.troubles = { ...this.troubles, ...change };
    if (this.trouble !== before && !this.closed) this.emit("trouble", this.trouble);
  }

  private onSwitch(shown: Picture): void {
    if (this.closed) return;
    if (shown.from === "none") this.hasVideo = false;
    if (shown.from !== "direct") this.connection?.supervisor.dropUnused();
    this.measure(this.measuring);
    this.emit("picture", shown);
  }

  private onMessage(message: HostMessage): void {
    switch (message.type) {
      case "welcome":
        this.serial = 0;
        this.input.setClickPositions(message.click_positions ?? false);
        this.emit("welcome", { guest: message.guest, name: message.name, game: message.game });
        this.setStatus({ ...this.status, guest: message.guest, name: message.name, rights: message.rights });
        break;
      case "status":
        if (message.serial > this.serial) this.onStatus(message);
        break;
      case "ticket":
        this.emit("ticket", { ticket: message.ticket, seconds: message.seconds });
        break;
      case "declined":
        this.emit("declined", message.message);
        break;
      case "pong":
        this.monitor?.onPong(message);
        break;
    }
  }

  private onStatus(told: HostStatus): void {
    this.serial = told.serial;
    if (told.typed) this.texts.receive(told.typed);
    this.input.hostPads.follow(told.beside_pads ?? false, told.real_press);
    this.connection?.supervisor.expectStream(told.stream === "direct");
    if (told.codec && told.stream === "direct") this.quality.setCodec(told.codec);
    this.sfu = told.sfu;
    this.followStream(told.stream);
    if (this.switcher.shown.from !== "direct") this.connection?.supervisor.dropUnused();
    this.setStatus(readStatus(told, this.status.guest));
  }

  private followStream(stream = this.status.stream): void {
    this.switcher.want(this.padOnly ? "none" : stream, this.sfu);
  }

  private setStatus(told: Status): void {
    // The page's own wish is newer than the host's word of it.
    const status = { ...told, padOnly: this.padOnly };
    this.status = status;
    this.input.setSavesData(status.padOnly);
    // Paused keys stay keys, which the host drops: if they worked the pad instead, they would take another seat.
    this.input.setRights(status.rights.filter((right) => right !== "mouse" || !status.keysPaused));
    this.emit("status", status);
  }

  private stop(leaving: boolean): void {
    if (this.closed) return;
    this.life.abort();
    this.texts.close();
    this.connection?.close(leaving);
    this.switcher.close();
  }

  private end(failure: Failure): void {
    if (this.closed) return;
    if (["moved", "removed"].includes(failure.code)) this.identity.save(undefined);
    this.stop(false);
    this.emit("ended", failure);
  }
}
