import { setPressed } from "../common/dom";
import type { Client, Status } from "../sdk";
import { find } from "./dom";
import type { Messages } from "./messages";
import { wakeStripPx } from "./toolbar";

const hints = {
  mouse: "To look around in a 3D game, choose Lock at the top.",
  touch: "Tap to click, slide to drag, hold to right-click. Two fingers scroll. In 3D, choose Look.",
  trackpad: "Slide to look around or to point. Tap to click. Tap, then slide, to drag.",
};

/** The Look button, the hints that teach the mouse, and the guest's own cursor while the host's is in the video. */
export class MouseControls {
  private readonly video = find("video");
  private readonly look = find("#look-button");
  private readonly taught = new Set<keyof typeof hints>();
  private client?: Client;
  private allowed = false;
  private playing = false;
  private trackpad = false;

  constructor(private readonly messages: Messages) {
    this.look.onclick = () => this.setTrackpad(!this.trackpad);
    this.video.addEventListener("pointermove", ({ pointerType, clientY }) => {
      // The guest must see their own cursor to reach the buttons.
      this.video.classList.toggle("near-bar", clientY <= wakeStripPx);
      if (pointerType === "mouse" && !document.pointerLockElement) this.teach("mouse");
    });
    this.video.addEventListener("pointerdown", ({ pointerType }) => pointerType === "touch" && this.teach("touch"));
  }

  /** Works for this client, which has yet to join, or for none. */
  follow(client: Client | undefined): void {
    this.client = client;
    this.playing = false;
    this.setAllowed(false);
    client?.setTrackpad(this.trackpad);
    client?.on("status", (status) => this.setStatus(status));
    client?.on("playing", () => {
      this.playing = true;
      this.setAllowed(this.allowed);
    });
  }

  private setStatus({ rights, keysPaused, cursor = false }: Status): void {
    this.setAllowed(rights.includes("mouse") && !keysPaused);
    // The client sees to the cursor of a guest who has the mouse.
    this.video.classList.toggle("has-cursor", cursor && !this.allowed);
  }

  private setAllowed(allowed: boolean): void {
    this.allowed = allowed;
    this.look.hidden = !allowed || navigator.maxTouchPoints === 0;
    if (matchMedia("(pointer: coarse)").matches) this.teach("touch");
  }

  private setTrackpad(on: boolean): void {
    this.trackpad = on;
    this.client?.setTrackpad(on);
    setPressed(this.look, on);
    this.show(on ? "trackpad" : "touch");
  }

  /** Shows a hint once, when it can first be followed. */
  private teach(hint: keyof typeof hints): void {
    if (this.allowed && this.playing && !this.taught.has(hint)) this.show(hint);
  }

  private show(hint: keyof typeof hints): void {
    this.taught.add(hint);
    this.messages.announce(hints[hint], "mouse-hint", "hint");
  }
}
