import { type Failure, type FailureCode, failures, noFirstAnswer } from "../failures";
import { type HostMessage, type PageMessage, protocolVersion } from "../protocol";
import { type Identity, randomID } from "./identity";
import { LinkReporter, type LinkState } from "./link-state";
import { Signalling } from "./signalling";
import { PeerSupervisor, type SupervisorHandlers } from "./supervisor";

const failuresBeforeReporting = 4;

/** Errors that are worth a retry: always, or only for a guest who has been connected before. */
const transient: FailureCode[] = ["host-closed", "host-gone"];
const transientOnceConnected: FailureCode[] = ["unreachable", "too-many-tries", "host-failed"];

interface JoinOptions {
  url: string | URL;
  code: string;
  name: string;
  padOnly: boolean;
  ticket?: string;
  identity: Identity;
}

interface ConnectionHandlers extends Omit<SupervisorHandlers, "control"> {
  /** From the socket or the control channel. */
  message(message: HostMessage): void;
  state(state: LinkState): void;
}

/**
 * Joins a room, and carries messages by the socket or the control channel. `Signalling` keeps the socket up, and
 * `PeerSupervisor` the peer connection. When one of the two fails, the other is kept.
 */
export class Connection {
  readonly supervisor: PeerSupervisor;
  private readonly signalling: Signalling;
  private readonly link = new LinkReporter((link) => {
    this.signalling.urgent = link.state !== "connected";
    this.handlers.state(link);
  });
  private readonly page = randomID();
  private game = "";
  /** The latest message of each type that changes what the guest joined with. */
  private readonly updates = new Map<string, PageMessage>();

  constructor(
    private readonly options: JoinOptions,
    private readonly handlers: ConnectionHandlers,
  ) {
    this.signalling = new Signalling(options.url, {
      address: () => options.identity.address,
      join: (attempt) => this.join(attempt),
      message: (message) => this.onSignal(message),
      lost: (count) => this.onSocketLost(count),
    });
    // The socket comes first: its handshake runs while the browser starts WebRTC.
    this.signalling.refresh();
    this.supervisor = new PeerSupervisor(this.signalling, this.link, () => options.padOnly, {
      ...handlers,
      control: (message) => this.onMessage(message),
      open: (peer) => {
        peer.sendControl({ type: "hello", protocol: protocolVersion, game: this.game });
        handlers.open(peer);
      },
    });
  }

  /** Whether a message that is sent now should reach the host. */
  get reachesHost(): boolean {
    return this.signalling.up || (this.supervisor.works && this.link.current.state === "connected");
  }

  /** Takes the control channel while that works, and the socket otherwise. */
  send(message: PageMessage): void {
    if (!this.sendOnControl(message)) this.signalling.send(message);
  }

  /** Sends a message that only the control channel takes, or returns false while that does not work. */
  sendOnControl(message: PageMessage): boolean {
    const { peer, works } = this.supervisor;
    if (!works || peer.life.aborted) return false;
    peer.sendControl(message);
    return true;
  }

  rename(name: string): void {
    this.options.name = name;
    this.update({ type: "rename", name });
  }

  setPadOnly(padOnly: boolean): void {
    this.options.padOnly = padOnly;
    this.update({ type: "pad-only", pad_only: padOnly });
  }

  /** With `leaving` the host frees the guest's seats. Otherwise it holds them for the next page. */
  close(leaving = false): void {
    if (leaving) {
      this.signalling.send({ type: "leave" });
      this.supervisor.peer.sendControl({ type: "leave" });
    }
    this.signalling.close();
    this.supervisor.close();
  }

  private join(attempt: number): PageMessage {
    const { code, name, padOnly, ticket, identity } = this.options;
    const { generation, works: keep } = this.supervisor;
    if (!keep) this.supervisor.awaitOffer();
    return {
      ...{ type: "join", protocol: protocolVersion, code, name, ticket },
      ...{ client: identity.client, token: identity.token, page: this.page, attempt, generation, keep },
      ...(padOnly && { pad_only: true }),
    };
  }

  /** Sends a message now, and again after each later welcome, since it may have gone down with a connection. */
  private update(message: PageMessage): void {
    this.updates.set(message.type, message);
    if (this.signalling.up) this.signalling.send(message);
    else this.supervisor.peer.sendControl(message);
  }

  private onSocketLost(count: number): void {
    const { current, wasConnected } = this.link;
    const everOpened = this.signalling.handshakeMs !== undefined;
    const silence = everOpened ? failures.noAnswer : noFirstAnswer(this.options.url, globalThis.location?.origin);
    if (count >= failuresBeforeReporting || !wasConnected) this.reportLost(current.reason ?? silence);
    else if (!this.supervisor.streamExpected) this.reportLost(current.reason);
  }

  private onSignal(message: HostMessage): void {
    switch (message.type) {
      case "welcome":
        this.options.identity.save(message.token);
        this.options.ticket = undefined;
        this.game = message.game;
        for (const update of this.updates.values()) this.signalling.send(update);
        // The reason was the socket's, unless setups have failed too.
        if (this.link.current.reason && this.supervisor.setup.failures === 0) this.reportLost(undefined);
        this.onMessage(message);
        break;
      case "room":
        this.options.identity.address = message.address;
        break;
      case "offer":
        this.supervisor.answer(message);
        break;
      case "candidate":
        this.supervisor.addCandidate(message);
        break;
      case "restart":
        this.supervisor.rebuild(message.generation);
        break;
      case "error":
        this.onError(message);
        break;
      default:
        this.onMessage(message);
    }
  }

  private onMessage(message: HostMessage): void {
    const greets = message.type === "welcome" || message.type === "hello";
    if (greets && (message.protocol !== protocolVersion || message.game !== this.game)) {
      this.handlers.ended(failures.oldPage);
    } else if (message.type !== "error") this.handlers.message(message);
    // On the control channel, this one only says that a message was dropped.
    else if (message.code !== "bad-message") this.onError(message);
  }

  private onError({ code, message }: Failure): void {
    const { supervisor } = this;
    if (code === "host-closed") supervisor.awaitOffer();
    const hadConnected = supervisor.streamExpected ? supervisor.setup.everOpened : this.link.wasConnected;
    if (transient.includes(code) || (hadConnected && transientOnceConnected.includes(code))) {
      this.reportLost({ code, message });
      this.signalling.fail();
    } else this.handlers.ended({ code, message });
  }

  /** A guest whose peer connection works plays on, and is told nothing of the socket. */
  private reportLost(reason: Failure | undefined): void {
    if (!this.supervisor.works) this.link.lost(reason);
  }
}
