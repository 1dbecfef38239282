import { toast } from "../common/toast";
import { sleep, whileVisible } from "../common/wait";
import { call, explain, Refusal, readEvents } from "./api";
import { History } from "./history";
import type { Guest, Pad, Reach, Room } from "./room";

const pollMs = 1000;
const patienceMs = 5000;
const leastRestMs = 100;
/** Resting so many times as long as a reading took keeps a large room from loading the PC that plays the game. */
const restFactor = 5;

export type Contact = "connecting" | "live" | "stopped" | "refused";

/** What the console knows of the host, kept fresh, and the way to change it. */
export class Host {
  contact: Contact = "connecting";
  reach?: Reach;
  readonly history = new History();
  /** Gets nothing when every pad's state is unknown again. */
  onPad: (pad?: Pad) => void = () => {};

  private room?: Room;
  private guests = new Map<string, Guest>();
  private readonly views: ((room: Room) => void)[] = [];
  private changesBegun = 0;
  private changesPending = 0;
  private roomStale = false;
  private reachStale = true;

  constructor(private readonly onContact: (contact: Contact) => void) {}

  start(): void {
    this.poll();
    const opened = () => {
      this.onPad();
      this.roomStale = this.reachStale = true;
    };
    whileVisible(leastRestMs, (hidden) => readEvents(hidden, opened, (event) => this.take(event)));
  }

  watch(view: (room: Room) => void): void {
    this.views.push(view);
  }

  guest(id: string): Guest | undefined {
    return this.guests.get(id);
  }

  /** Shows the room as it was last read. That also undoes what a refused or cancelled click did to a control. */
  redraw(): void {
    const { room } = this;
    if (room) for (const view of this.views) view(room);
  }

  /** Makes a call that answers with the room, and reports whether it was carried out. */
  async change(method: string, path: string, body?: unknown): Promise<boolean> {
    const mine = ++this.changesBegun;
    this.changesPending++;
    const room = await this.ask<Room>(method, path, body);
    this.changesPending--;
    if (mine !== this.changesBegun) this.roomStale = true;
    else if (room) this.show(room);
    else this.redraw();
    return room !== undefined;
  }

  /** Makes any call. A refusal is shown to the streamer, and gives undefined. */
  async ask<Reply>(method: string, path: string, body?: unknown): Promise<Reply | undefined> {
    try {
      return await call<Reply>(method, path, body);
    } catch (failure) {
      toast("refused", explain(failure));
    }
  }

  setReach(reach: Reach): void {
    this.reach = reach;
    this.redraw();
  }

  private take(event: { event: string }): void {
    if (event.event === "pad") this.onPad(event as unknown as Pad);
    else this.roomStale = true;
    if (event.event === "links" || event.event === "reach") this.reachStale = true;
  }

  private async poll(): Promise<never> {
    for (;;) {
      const began = performance.now();
      this.contact = await this.read();
      this.onContact(this.contact);
      await sleep(Math.min(pollMs, Math.max(leastRestMs, restFactor * (performance.now() - began))));
      while (!this.roomStale && performance.now() < began + pollMs) await sleep(leastRestMs);
    }
  }

  private async read(): Promise<Contact> {
    const [begun, calm, signal] = [this.changesBegun, this.changesPending === 0, AbortSignal.timeout(patienceMs)];
    const wantsReach = this.reachStale;
    this.roomStale = this.reachStale = false;
    let room: Room;
    try {
      if (wantsReach) this.reach = await call<Reach>("GET", "/reach", undefined, signal);
      room = await call<Room>("GET", "/room", undefined, signal);
    } catch (failure) {
      this.reachStale = true;
      return failure instanceof Refusal && failure.status === 401 ? "refused" : "stopped";
    }
    // A reading that overlaps a change may be from before it.
    if (calm && begun === this.changesBegun) this.show(room);
    return "live";
  }

  private show(room: Room): void {
    this.room = room;
    this.guests = new Map(room.guests.map((guest) => [guest.id, guest]));
    this.history.record(room.guests, performance.now());
    this.redraw();
  }
}
