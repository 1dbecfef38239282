import { setPressed } from "../common/dom";
import type { Sound } from "../sdk";
import { find, isPressed } from "./dom";

/** The mute button, and the tap that some browsers want before any sound. */
export class SoundButtons {
  private readonly start = find("#sound-button");
  private readonly mute = find("#mute-button");

  constructor(setMuted: (muted: boolean) => void) {
    this.start.onclick = () => setMuted(false);
    this.mute.onclick = () => setMuted(!isPressed(this.mute));
  }

  show(sound: Sound): void {
    this.start.hidden = sound !== "blocked";
    this.mute.hidden = sound !== "on" && sound !== "muted";
    setPressed(this.mute, sound === "muted");
  }
}
