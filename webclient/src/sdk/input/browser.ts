import type { Right } from "../protocol";
import { listenToKeys } from "./keyboard";
import { Mixer } from "./mixer";
import { decodeHostPacket, type Rumble } from "./packets";
import { atRest, type PadState, same } from "./pad";
import { isStandard, PadSlots, readPad } from "./physical";
import type { Send } from "./reporter";

// Chrome samples pads this often, which is four times a frame.
const pollMs = 4;

export interface InputNews {
  /** Whether input is released because the page has lost focus or is hidden. */
  paused: boolean;
  /** Whether a physical pad is in use: from its first input until it is unplugged. */
  physicalPad: boolean;
  /** The names of pads that are ignored because the browser does not know their layout. */
  unknownPads: string[];
}

export type InputHandlers = { send: Send; rumble(slot: number, pad: Gamepad | undefined, rumble: Rumble): void } & {
  [Name in keyof InputNews]: (value: InputNews[Name]) => void;
};

/** Connects the browser's pads, keys, focus and motors to a mixer, until `signal` aborts. */
export class BrowserInput {
  private readonly mixer: Mixer;
  private readonly slots = new PadSlots();
  private timer?: number;
  private paused = false;
  private padInUse = false;
  private unknownPadCount = 0;

  constructor(
    private readonly handlers: InputHandlers,
    signal: AbortSignal,
  ) {
    this.mixer = new Mixer(handlers.send);
    listenToKeys(this.mixer, signal);
    window.addEventListener("blur", () => this.setPaused(true), { signal });
    for (const sign of ["focus", "keydown", "pointerdown"]) {
      window.addEventListener(sign, () => this.setPaused(false), { signal });
    }
    document.addEventListener("visibilitychange", () => this.setPaused(document.hidden), { signal });
    signal.addEventListener("abort", () => {
      this.mixer.releaseAll(performance.now());
      this.setRights([]);
    });
  }

  setRights(rights: readonly Right[]): void {
    this.mixer.setRights(rights, performance.now());
    clearInterval(this.timer);
    if (rights.length > 0) this.timer = setInterval(() => this.poll(), pollMs);
  }

  setTouchPad(state: PadState): void {
    if (!same(state, atRest)) this.setPaused(false);
    this.mixer.setTouch(state, performance.now());
  }

  receive(bytes: Uint8Array): void {
    const packet = decodeHostPacket(bytes);
    if (packet?.type !== "rumble") return;
    const slot = this.mixer.slotToRumble(packet);
    if (slot === undefined) return;
    const pad = this.slots.at(slot);
    const { strong, weak, ms } = packet;
    if (pad || slot === 0) this.handlers.rumble(slot, pad, { strong, weak, ms });
  }

  private poll(): void {
    const held = this.paused || document.hidden || !this.mixer.has("pad") ? [] : this.readPads();
    this.mixer.setPads(held, performance.now());
  }

  private readPads(): PadState[] {
    // Some browsers offer no pads at all on plain HTTP.
    const pads = [...(navigator.getGamepads?.() ?? [])].filter(
      (pad): pad is Gamepad => !!pad && pad.connected !== false,
    );
    const unknown = pads.filter((pad) => !isStandard(pad));
    if (unknown.length !== this.unknownPadCount) this.handlers.unknownPads(unknown.map(({ id }) => id));
    this.unknownPadCount = unknown.length;
    const slots = this.slots.assign(pads.filter(isStandard));
    if (slots.some(Boolean) !== this.padInUse) this.handlers.physicalPad(!this.padInUse);
    this.padInUse = slots.some(Boolean);
    return slots.map((pad) => (pad ? readPad(pad) : atRest));
  }

  private setPaused(paused: boolean): void {
    if (paused) this.mixer.releaseAll(performance.now());
    if (paused !== this.paused) this.handlers.paused(paused);
    this.paused = paused;
  }
}
