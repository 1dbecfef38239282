import { type Decoders, type HostMessage, type Offer, type PageMessage, parseMessage } from "../protocol";
import { type InboundStats, inboundIn } from "../stats/summary";
import { withDependencyDescriptor, withOfferedLevel, withStereo, withWholeKeyframes } from "./sdp";

// A few packets. Behind more than that, a packet would be stale before it left.
const maxBufferedInputBytes = 512;
const shortProbeBytes = 32;
const lossy = { negotiated: true, ordered: false, maxRetransmits: 0 };
const heartbeat = { size: 9, typeAt: 6, type: 6, echoedAt: 7 };

export interface PeerHandlers {
  /** What the answer is to report. */
  decoders(): Decoders;
  signal(message: PageMessage): void;
  track(track: MediaStreamTrack): void;
  /** The control and input channels are open. */
  open(): void;
  control(message: HostMessage): void;
  packet(packet: Uint8Array): void;
  /** A heartbeat came, with the number of the last echo that the host received. */
  heartbeat(echoed: number): void;
  /** One half of the answer to `requestProbe` came. */
  probe(long: boolean): void;
  /** The connection has failed, or a channel has closed. */
  broken(): void;
}

/** One peer connection and its data channels. The protocol calls each new one a generation. */
export class Peer {
  private readonly connection = new RTCPeerConnection({ bundlePolicy: "max-bundle" });
  private readonly control = this.connection.createDataChannel("control", { negotiated: true, id: 0 });
  private readonly input = this.connection.createDataChannel("input", { ...lossy, id: 1 });
  private readonly probe = this.connection.createDataChannel("probe", { ...lossy, id: 2 });
  private readonly closing = new AbortController();
  /** Aborts at `close`, after which no handler is called. */
  readonly life = this.closing.signal;
  private waitingAudio?: MediaStreamTrack;

  constructor(private readonly handlers: PeerHandlers) {
    const { connection, control, input, probe } = this;
    const whileOpen = { signal: this.life };
    const checkState = () => connection.connectionState === "failed" && handlers.broken();
    connection.addEventListener("track", ({ track }) => this.receiveTrack(track), whileOpen);
    connection.addEventListener("iceconnectionstatechange", () => this.hasPath && this.releaseAudio(), whileOpen);
    connection.addEventListener("connectionstatechange", checkState, whileOpen);
    let unopened = 2;
    for (const channel of [control, input]) {
      channel.addEventListener("open", () => --unopened === 0 && handlers.open(), whileOpen);
      channel.addEventListener("close", () => handlers.broken(), whileOpen);
    }
    control.addEventListener("message", ({ data }) => this.receiveControl(data), whileOpen);
    input.binaryType = "arraybuffer";
    input.addEventListener("message", ({ data }) => this.receivePacket(new Uint8Array(data)), whileOpen);
    probe.binaryType = "arraybuffer";
    probe.addEventListener("message", ({ data }) => handlers.probe(data.byteLength > shortProbeBytes), whileOpen);
  }

  /** ICE has found a path, and DTLS has not finished on it. */
  get handshaking(): boolean {
    return this.hasPath && this.connection.connectionState === "connecting";
  }

  /** Both ends have H.264. */
  get hasH264(): boolean {
    return /^a=rtpmap:\d+ H264\//im.test(this.connection.localDescription?.sdp ?? "");
  }

  async answer({ generation, sdp: offer, servers }: Offer): Promise<void> {
    if (servers) this.connection.setConfiguration({ ...this.connection.getConfiguration(), iceServers: servers });
    this.connection.onicecandidate = ({ candidate: found }) => {
      if (found?.candidate) this.handlers.signal({ type: "candidate", generation, candidate: found.candidate });
    };
    await this.connection.setRemoteDescription({ type: "offer", sdp: offer });
    const created = (await this.connection.createAnswer()).sdp ?? "";
    const sdp = withDependencyDescriptor(withOfferedLevel(withWholeKeyframes(withStereo(created)), offer), offer);
    // Sent before it is applied: the host sets up its end meanwhile.
    this.handlers.signal({ type: "answer", generation, sdp, decoders: this.handlers.decoders() });
    // Without video the answer cannot be applied, and that error would hide the host's, which names the cause.
    if (/^m=video 0 /m.test(sdp)) return;
    await this.connection.setLocalDescription({ type: "answer", sdp });
  }

  /** Follows `answer`. The browser's own queue holds it until the offer is applied. */
  addCandidate(candidate: string): void {
    // Any one of the others may be enough.
    this.connection.addIceCandidate({ candidate, sdpMLineIndex: 0 }).catch(() => {});
  }

  /** Returns false if the channel is not open or is backed up. */
  sendPacket(packet: Uint8Array<ArrayBuffer>): boolean {
    if (this.input.readyState !== "open" || this.input.bufferedAmount > maxBufferedInputBytes) return false;
    this.input.send(packet);
    return true;
  }

  /** Does nothing unless the channel is open. */
  sendControl(message: PageMessage): void {
    if (this.control.readyState === "open") this.control.send(JSON.stringify(message));
  }

  /** Does nothing if the channel is not open or is backed up. */
  requestProbe(): void {
    if (this.probe.readyState === "open" && this.probe.bufferedAmount === 0) this.probe.send(new Uint8Array(1));
  }

  /** How many of ICE's checks and responses have come from the host. */
  async checksReceived(): Promise<number> {
    const pairs = [...(await this.connection.getStats()).values()].filter(({ type }) => type === "candidate-pair");
    return pairs.reduce((sum, pair) => sum + (pair.requestsReceived ?? 0) + (pair.responsesReceived ?? 0), 0);
  }

  /** Undefined until the video arrives. */
  async videoStats(): Promise<InboundStats | undefined> {
    return inboundIn(await this.connection.getStats(), "video");
  }

  /** Undefined until audio arrives. */
  async audioStats(): Promise<InboundStats | undefined> {
    return inboundIn(await this.connection.getStats(), "audio");
  }

  close(): void {
    this.closing.abort();
    this.connection.close();
  }

  private get hasPath(): boolean {
    return ["connected", "completed"].includes(this.connection.iceConnectionState);
  }

  /** The audio waits for a path. Chromium stops the page while it opens the speakers, which holds up ICE but not DTLS. */
  private receiveTrack(track: MediaStreamTrack): void {
    if (track.kind === "audio" && !this.hasPath) this.waitingAudio = track;
    else this.handlers.track(track);
  }

  private releaseAudio(): void {
    if (this.waitingAudio) this.handlers.track(this.waitingAudio);
    this.waitingAudio = undefined;
  }

  private receiveControl(data: unknown): void {
    const message = parseMessage<HostMessage>(data);
    if (message) this.handlers.control(message);
  }

  private receivePacket(packet: Uint8Array<ArrayBuffer>): void {
    if (packet.length === heartbeat.size && packet[heartbeat.typeAt] === heartbeat.type) {
      this.sendPacket(packet);
      this.handlers.heartbeat(new DataView(packet.buffer).getUint16(heartbeat.echoedAt, true));
    } else this.handlers.packet(packet);
  }
}
