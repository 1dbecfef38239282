import { type Failure, failures, refusedOffer } from "../failures";
import type { Candidate, Offer } from "../protocol";
import type { LinkReporter } from "./link-state";
import { MTUCheck } from "./mtu";
import { Peer, type PeerHandlers } from "./peer";
import { SetupTimer } from "./setup-timer";
import type { Signalling } from "./signalling";
import { tickMs, Watchdog } from "./watchdog";

const maxEarlyCandidates = 64;

export interface SupervisorHandlers extends Pick<PeerHandlers, "decoders" | "track" | "packet" | "control"> {
  /** A generation's channels are open. */
  open(peer: Peer): void;
  /** Whether the path drops long datagrams, with no other path to try. */
  lowMTU(lowMTU: boolean): void;
  ended(failure: Failure): void;
}

/**
 * Keeps a working peer connection while the host has a stream to send. It answers each offer with a new one, and asks for
 * the next offer if that is too slow to open, stalls or has too low an MTU.
 */
export class PeerSupervisor {
  peer: Peer;
  /** That of the last offer. */
  generation = 0;
  /** While the host sends no stream, the socket is enough, and no peer connection is set up. */
  streamExpected = true;
  readonly setup = new SetupTimer(() => (this.route === "tcp" ? (this.signalling.handshakeMs ?? 0) : undefined));
  private readonly timer = setInterval(() => this.tick(), tickMs);
  /** Those that came before their offer. */
  private early: Candidate[] = [];
  /** Undefined while a generation is awaited or being set up. */
  private watchdog?: Watchdog;
  /** Undefined while a generation is awaited, and over TCP. */
  private mtu?: MTUCheck;
  /** The routes that this generation may use. `last` means any, after a try over TCP alone has failed. */
  private route: "any" | "tcp" | "last" = "any";
  /** A guest who needed only the socket waits for a peer connection. That is not shown as reconnecting. */
  private upgrading = false;

  constructor(
    private readonly signalling: Signalling,
    private readonly link: LinkReporter,
    private readonly isPadOnly: () => boolean,
    private readonly handlers: SupervisorHandlers,
  ) {
    this.peer = this.createPeer();
  }

  /** The channels have opened, and the host's heartbeats come. */
  get works(): boolean {
    return this.watchdog !== undefined && !this.watchdog.silent;
  }

  expectStream(expected: boolean): void {
    const begins = expected && !this.streamExpected;
    this.streamExpected = expected;
    if (!expected && this.signalling.up) this.link.connected();
    if (begins && !this.works) {
      this.upgrading = true;
      this.askForOffer();
    }
  }

  /** Closes the peer connection, unless the host means to send a stream on it. */
  dropUnused(): void {
    if (this.streamExpected) return;
    this.peer.close();
    this.watchdog = undefined;
    this.checkMTU(undefined);
  }

  /** Gives up on this generation, and starts the wait for the next. */
  awaitOffer(): void {
    this.watchdog = undefined;
    this.setup.awaitOffer();
    this.route = "any";
    this.checkMTU(undefined);
  }

  /** The page is the polite peer: whatever it was doing gives way to a newer offer. */
  answer(offer: Offer): void {
    if (offer.generation <= this.generation) return;
    if (this.generation > 0 || this.peer.life.aborted) {
      this.peer.close();
      this.peer = this.createPeer();
      if (this.link.current.state === "connected" && !this.upgrading) this.link.lost();
    }
    const { peer } = this;
    [this.generation, this.watchdog] = [offer.generation, undefined];
    if (offer.tcp) this.route = "tcp";
    this.setup.start();
    this.checkMTU(offer.tcp ? undefined : peer);
    peer.answer(offer).catch((cause) => peer.life.aborted || this.handlers.ended(refusedOffer(cause)));
    for (const candidate of this.early.splice(0)) this.addCandidate(candidate);
  }

  addCandidate(found: Candidate): void {
    if (found.generation === this.generation) this.peer.addCandidate(found.candidate);
    else if (found.generation > this.generation) this.early = [...this.early, found].slice(-maxEarlyCandidates);
  }

  /** Asks for the offer of a newer generation. */
  rebuild(generation = this.generation + 1, tcp = false): void {
    if (generation <= this.generation) return;
    this.watchdog = undefined;
    if (this.setup.everOpened) this.link.lost(this.link.current.reason);
    this.askForOffer(generation, tcp);
  }

  close(): void {
    clearInterval(this.timer);
    this.peer.close();
  }

  /** The socket is probably fine, so it is asked first. If it is not, the wait for the offer runs out. */
  private askForOffer(generation = this.generation + 1, tcp = false): void {
    this.awaitOffer();
    if (this.signalling.up) this.signalling.send({ type: "ready", generation, ...(tcp && { tcp }) });
    else this.signalling.refresh();
  }

  private tick(): void {
    if (this.watchdog) this.tickOpen(this.watchdog);
    else if (this.streamExpected) this.tickSetup();
  }

  private tickSetup(): void {
    if (this.signalling.up) this.setup.tick();
    if (this.setup.expired) this.failSetup();
    else this.mtu?.tickSetup();
  }

  private tickOpen(watchdog: Watchdog): void {
    const wasSilent = watchdog.silent;
    watchdog.tick();
    if (!this.streamExpected) {
      if (watchdog.silent || watchdog.stalled) this.dropUnused();
    } else if (watchdog.stalled) this.rebuild();
    else if (!watchdog.silent) this.mtu?.tick(this.isPadOnly());
    else if (!wasSilent) {
      this.link.lost();
      this.signalling.refresh();
    }
  }

  private failSetup(cause?: Failure): void {
    if (this.route === "tcp") {
      this.askForOffer();
      this.route = "last";
    } else if (!this.setup.everOpened) this.handlers.ended(cause ?? failures.unreachable);
    else {
      this.setup.failures++;
      this.link.lost(cause ?? (this.setup.failures > 2 ? failures.unreachable : undefined));
      this.awaitOffer();
      this.signalling.refresh();
    }
  }

  private checkMTU(peer: Peer | undefined): void {
    const mtu: MTUCheck | undefined = peer && new MTUCheck(peer, (lowMTU) => mtu === this.mtu && this.onMTU(lowMTU));
    this.mtu = mtu;
    this.handlers.lowMTU(false);
  }

  private onMTU(lowMTU: boolean): void {
    if (!this.streamExpected || this.peer.life.aborted) return;
    if (this.route === "any") this.rebuild(this.generation + 1, true);
    // Audio and input still pass, and the path may recover.
    else if (this.watchdog) this.handlers.lowMTU(lowMTU);
    else this.failSetup(failures.lowMTU);
  }

  private createPeer(): Peer {
    const peer: Peer = new Peer({
      ...this.handlers,
      signal: (message) => this.signalling.send(message),
      open: () => {
        this.setup.opened();
        this.upgrading = false;
        this.watchdog = new Watchdog(this.signalling.handshakeMs ?? 0);
        this.mtu?.open();
        this.handlers.open(peer);
        this.link.connected();
      },
      heartbeat: (echoed) => {
        this.watchdog?.heartbeat(echoed);
        if (this.works) this.link.connected();
      },
      probe: (long) => this.mtu?.receive(long),
      broken: () => {
        peer.close();
        if (!this.streamExpected) this.dropUnused();
        else if (this.watchdog) this.rebuild();
        // The host may be about to say why, or to offer another.
        else this.setup.shorten();
      },
    });
    return peer;
  }
}
