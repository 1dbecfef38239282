import type { Right } from "../status";
import { KeySession } from "./key-session";
import { evdevCodes } from "./keycodes";
import { defaultKeyMap, effectsOf, type KeyMap } from "./keymap";
import { type MouseMove, MouseSession } from "./mouse-session";
import type { Header } from "./packets";
import { atRest, merge, type PadState } from "./pad";
import { PadSession } from "./pad-session";
import type { Send } from "./reporter";

/**
 * Turns all that a guest holds into sessions, as far as the guest's rights allow.
 * Keys, touch and the pad in slot 0 share a session; each further slot has its own.
 */
export class InputMerger {
  /** Whether the pads keep to a `PacketBudget`. */
  savesData = false;
  private readonly padSessions: PadSession[];
  private readonly keySession: KeySession;
  private readonly mouseSession: MouseSession;
  private padKeys = effectsOf(defaultKeyMap);
  private readonly heldPadKeys = new Map<string, PadState>();
  private touch = atRest;
  private pads: readonly PadState[] = [];
  private rights: readonly Right[] = [];

  constructor(private readonly send: Send) {
    this.padSessions = [new PadSession(send, () => this.savesData)];
    this.keySession = new KeySession(send);
    this.mouseSession = new MouseSession(send);
  }

  has(right: Right): boolean {
    return this.rights.includes(right);
  }

  setRights(rights: readonly Right[], now: number): void {
    // A key that was pressed under one meaning could not be released under the other.
    if (rights.includes("keyboard") !== this.has("keyboard")) this.releaseKeys(now);
    const loses = (right: Right) => this.has(right) && !rights.includes(right);
    if (loses("keyboard")) this.keySession.stop(now);
    if (loses("mouse")) this.mouseSession.stop(now);
    if (loses("pad")) {
      this.heldPadKeys.clear();
      this.touch = atRest;
      this.pads = [];
      for (const session of this.padSessions) session.stop(now);
    }
    this.rights = rights;
  }

  setKeyMap(map: KeyMap): void {
    this.padKeys = effectsOf(map);
  }

  /** Whether the key with this `KeyboardEvent.code` means anything to the game. */
  uses(code: string): boolean {
    return this.has("keyboard") ? evdevCodes.has(code) : this.has("pad") && this.padKeys.has(code);
  }

  setKey(code: string, down: boolean, now: number): void {
    const key = evdevCodes.get(code);
    const effect = this.padKeys.get(code);
    if (key && this.has("keyboard")) this.keySession.set(key, down, now);
    else if (effect && down) this.heldPadKeys.set(code, effect);
    else this.heldPadKeys.delete(code);
    // A key that works a stick is still a button to the guest.
    this.report(now, true);
  }

  /** Passes on one repeat of a held key by the guest's own keyboard. The host makes none itself. */
  repeatKey(code: string, now: number): void {
    const key = evdevCodes.get(code);
    if (!key || !this.has("keyboard") || /^(Shift|Control|Alt|Meta)|Lock$/.test(code)) return;
    this.keySession.repeat(key, now);
    this.keySession.report(now);
  }

  /** Says whether `CapsLock` or `NumLock` is on, for the press that follows. */
  setLock(code: string, on: boolean, now: number): void {
    const key = evdevCodes.get(code);
    if (key && this.has("keyboard")) this.keySession.setLock(key, on, now);
  }

  get holdsKeys(): boolean {
    return this.keySession.holdsAny;
  }

  acceptReceipt({ session, count }: Header & { count: number }): void {
    this.keySession.acceptReceipt(session, count);
  }

  setClickPositions(taken: boolean): void {
    this.mouseSession.sendsPositions = taken;
  }

  setMouseButton(button: number, down: boolean, now: number): void {
    if (!this.has("mouse")) return;
    this.mouseSession.set(button, down, now);
    this.mouseSession.report(now);
  }

  moveMouse(move: MouseMove, now: number): void {
    if (!this.has("mouse")) return;
    this.mouseSession.move(move, now);
    this.mouseSession.report(now);
  }

  setTouch(state: PadState, now: number): void {
    this.touch = state;
    this.report(now);
  }

  /** Takes the physical pads by slot. Call it on every poll, even with none: it also sends the repeats. */
  setPads(pads: readonly PadState[], now: number): void {
    this.pads = pads;
    while (this.padSessions.length < pads.length)
      this.padSessions.push(new PadSession(this.send, () => this.savesData));
    this.report(now);
  }

  /** Says that the physical pad in a slot has gone. */
  unplug(slot: number, now: number): void {
    this.padSessions[slot]?.unplug(now);
  }

  releaseKeys(now: number): void {
    this.heldPadKeys.clear();
    this.keySession.releaseAll(now);
    this.report(now, true);
  }

  releaseAll(now: number): void {
    this.pads = [];
    this.releaseAllButPads(now);
  }

  releaseAllButPads(now: number): void {
    this.touch = atRest;
    this.mouseSession.releaseAll(now);
    this.releaseKeys(now);
  }

  /** The slot that a rumble packet is for; undefined if it is stale or for no session. */
  slotToRumble(header: Header, now: number): number | undefined {
    const slot = this.padSessions.findIndex((session) => session.acceptRumble(header, now));
    return slot < 0 ? undefined : slot;
  }

  private report(now: number, urgent = false): void {
    if (this.has("keyboard")) this.keySession.report(now);
    if (this.has("mouse")) this.mouseSession.report(now);
    if (!this.has("pad")) return;
    this.padSessions.forEach((session, slot) => {
      const shared = slot === 0 ? [...this.heldPadKeys.values(), this.touch] : [];
      session.update(shared.reduce(merge, this.pads[slot] ?? atRest), now, urgent);
    });
  }
}
