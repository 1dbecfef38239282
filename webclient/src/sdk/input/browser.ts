import type { Right } from "../status";
import { HostPadFilter } from "./host-pads";
import { listenToKeys, setKeyboardLock } from "./keyboard";
import type { KeyMap } from "./keymap";
import { type PadLayouts, readWithLayout } from "./layout";
import { InputMerger } from "./merger";
import { BrowserMouse } from "./mouse";
import { decodeHostPacket, type Rumble } from "./packets";
import { atRest, type PadState, same } from "./pad";
import { connectedPads, isStandard, PadSlots, readPad } from "./physical";
import { pollMs } from "./rate";
import type { Send } from "./reporter";
import { UnfocusedPads } from "./unfocused";

export interface InputEvents {
  /** Whether input is released because the page is hidden, or has lost focus with no physical pad to play on by. */
  paused: boolean;
  /** Whether a physical pad is in use: from its first input until it is unplugged. */
  physicalPad: boolean;
  /** The names of pads that have no standard mapping. Each is ignored until it is given a layout. */
  unmappedPads: string[];
  /** The names of all pads that are plugged in. */
  pads: string[];
}

type InputHandlers = {
  send: Send;
  askAboutPress(order: number, buttons: number): void;
  rumble(slot: number, pad: Gamepad | undefined, rumble: Rumble): void;
} & {
  [Name in keyof InputEvents]: (value: InputEvents[Name]) => void;
};

/** Connects the browser's pads, keys, mouse, focus and motors to an InputMerger, until `signal` aborts. */
export class BrowserInput {
  readonly hostPads = new HostPadFilter((order, buttons) => this.handlers.askAboutPress(order, buttons));
  private readonly merger: InputMerger;
  private readonly mouse: BrowserMouse;
  private readonly slots = new PadSlots((pad) => this.read(pad));
  private layouts: PadLayouts = new Map();
  private timer?: number;
  /** Set while the page lacks the focus. */
  private unfocused?: UnfocusedPads;
  private paused = false;
  private plugged: boolean[] = [];
  private readonly names = { unmappedPads: [] as string[], pads: [] as string[] };

  constructor(
    { video, keyScope }: { video: HTMLVideoElement; keyScope?: HTMLElement },
    private readonly handlers: InputHandlers,
    signal: AbortSignal,
  ) {
    this.merger = new InputMerger(handlers.send);
    listenToKeys(this.merger, keyScope, signal);
    this.mouse = new BrowserMouse(video, this.merger, () => this.unfocused !== undefined, signal);
    window.addEventListener("blur", () => this.setFocused(false), { signal });
    for (const type of ["focus", "keydown", "pointerdown"]) {
      // Capturing ends the pause before the click that ends it is handled. For "focus" it would also catch each element's.
      window.addEventListener(type, () => this.setFocused(true), { signal, capture: type !== "focus" });
    }
    document.addEventListener("visibilitychange", () => this.setFocused(!document.hidden), { signal });
    signal.addEventListener("abort", () => {
      this.setRights([]);
    });
  }

  setRights(rights: readonly Right[]): void {
    if (rights.includes("keyboard") !== this.merger.has("keyboard")) setKeyboardLock(rights.includes("keyboard"));
    this.merger.setRights(rights, performance.now());
    this.mouse.followRights();
    clearInterval(this.timer);
    if (rights.length > 0) this.timer = setInterval(() => this.poll(), pollMs);
  }

  setSavesData(saves: boolean): void {
    this.merger.savesData = saves;
  }

  setKeyMap(map: KeyMap): void {
    this.merger.setKeyMap(map);
  }

  setPadLayouts(layouts: PadLayouts): void {
    this.layouts = layouts;
  }

  lockPointer(): Promise<void> {
    return this.mouse.lock();
  }

  setTrackpad(on: boolean): void {
    this.mouse.touch.setTrackpad(on);
  }

  /** Says whether the host takes the position of each click. */
  setClickPositions(taken: boolean): void {
    this.merger.setClickPositions(taken);
  }

  setTouchPad(state: PadState): void {
    if (!same(state, atRest)) this.setFocused(true);
    this.merger.setTouch(state, performance.now());
  }

  receive(bytes: Uint8Array): void {
    const packet = decodeHostPacket(bytes);
    if (packet?.type === "receipt") this.merger.acceptReceipt(packet);
    if (packet?.type !== "rumble") return;
    const slot = this.merger.slotToRumble(packet, performance.now());
    if (slot === undefined) return;
    const pad = this.slots.at(slot);
    const { strong, weak, ms } = packet;
    if (pad || slot === 0) this.handlers.rumble(slot, pad, { strong, weak, ms });
  }

  private poll(): void {
    const now = performance.now();
    const read = document.hidden || !this.merger.has("pad") ? [] : this.readPads(now);
    const held = this.unfocused?.filter(read, now) ?? read;
    this.merger.setPads(held, now);
    this.setPaused(this.unfocused !== undefined && (held.length === 0 || !this.plugged.includes(true)));
  }

  private announce(event: "pads" | "unmappedPads", pads: Gamepad[]): void {
    const names = pads.map(({ id }) => id);
    if (String(names) !== String(this.names[event])) this.handlers[event](names);
    this.names[event] = names;
  }

  private readPads(now: number): PadState[] {
    const listed = connectedPads();
    const pads = this.hostPads.filter(listed, (pad) => this.slots.holds(pad));
    this.announce("pads", pads);
    this.announce(
      "unmappedPads",
      pads.filter((pad) => !isStandard(pad)),
    );
    const mapped = (pad: Gamepad) => isStandard(pad) || this.layouts.has(pad.id);
    const slots = this.slots.assign(pads.filter(mapped), now, listed.filter(mapped));
    if (slots.some(Boolean) !== this.plugged.includes(true)) this.handlers.physicalPad(slots.some(Boolean));
    for (const [slot, pad] of slots.entries()) if (!pad && this.plugged[slot]) this.merger.unplug(slot, now);
    this.plugged = slots.map(Boolean);
    return slots.map((pad) => (pad ? this.read(pad) : atRest));
  }

  private read(pad: Gamepad): PadState {
    const layout = this.layouts.get(pad.id);
    return layout ? readWithLayout(pad, layout) : readPad(pad);
  }

  /** Without the focus no release of a key or a button is heard, but pads may still be. */
  private setFocused(focused: boolean): void {
    const now = performance.now();
    this.unfocused = focused ? undefined : (this.unfocused ?? new UnfocusedPads(now));
    if (!focused) {
      this.mouse.touch.cancel();
      if (document.hidden) this.merger.releaseAll(now);
      else this.merger.releaseAllButPads(now);
    }
    this.setPaused(!focused && (document.hidden || !this.plugged.includes(true)));
  }

  private setPaused(paused: boolean): void {
    if (paused !== this.paused) this.handlers.paused(paused);
    this.paused = paused;
  }
}
