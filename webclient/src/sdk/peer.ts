import { type HostControl, type PageControl, type PageSignal, parseMessage } from "./protocol";
import { withStereo } from "./sdp";
import type { Totals } from "./stats/summary";

// A few packets. Behind more than that, a packet would be stale before it left.
const maxBufferedInputBytes = 512;

export interface PeerHandlers {
  signal(message: PageSignal): void;
  track(track: MediaStreamTrack): void;
  controlOpen(): void;
  control(message: HostControl): void;
  packet(packet: Uint8Array): void;
  state(state: RTCPeerConnectionState): void;
}

/** One generation: a peer connection and its two channels. */
export class Peer {
  private readonly connection = new RTCPeerConnection({ bundlePolicy: "max-bundle" });
  private readonly control = this.connection.createDataChannel("control", { negotiated: true, id: 0 });
  private readonly input = this.connection.createDataChannel("input", {
    negotiated: true,
    id: 1,
    ordered: false,
    maxRetransmits: 0,
  });

  constructor(private readonly handlers: PeerHandlers) {
    this.connection.ontrack = ({ track }) => handlers.track(track);
    this.connection.onconnectionstatechange = () => handlers.state(this.connection.connectionState);
    this.control.onopen = () => handlers.controlOpen();
    this.control.onmessage = ({ data }) => {
      const message = parseMessage<HostControl>(data);
      if (message) handlers.control(message);
    };
    this.input.binaryType = "arraybuffer";
    this.input.onmessage = ({ data }) => handlers.packet(new Uint8Array(data));
  }

  async answer(generation: number, offer: string): Promise<void> {
    this.connection.onicecandidate = ({ candidate: found }) => {
      if (found?.candidate) this.handlers.signal({ type: "candidate", generation, candidate: found.candidate });
    };
    await this.connection.setRemoteDescription({ type: "offer", sdp: offer });
    const sdp = withStereo((await this.connection.createAnswer()).sdp ?? "");
    // Sent before it is applied: the host sets up its end meanwhile, and no candidate can overtake it.
    this.handlers.signal({ type: "answer", generation, sdp });
    // Without a picture the answer cannot be applied, and that error would hide the host's, which names the cause.
    if (/^m=video 0 /m.test(sdp)) return;
    await this.connection.setLocalDescription({ type: "answer", sdp });
  }

  /** Returns false if the channel is not open or is backed up. */
  sendPacket(packet: Uint8Array<ArrayBuffer>): boolean {
    if (this.input.readyState !== "open" || this.input.bufferedAmount > maxBufferedInputBytes) return false;
    this.input.send(packet);
    return true;
  }

  /** Does nothing unless the channel is open. */
  sendControl(message: PageControl): void {
    if (this.control.readyState === "open") this.control.send(JSON.stringify(message));
  }

  /** Undefined until the picture arrives. */
  async pictureTotals(): Promise<Totals | undefined> {
    const report = await this.connection.getStats();
    return [...report.values()].find(({ type, kind }) => type === "inbound-rtp" && kind === "video");
  }

  close(): void {
    this.connection.close();
  }
}
