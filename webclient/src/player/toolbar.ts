import { setPressed } from "../common/dom";
import type { Right } from "../sdk";
import { BarMenu } from "./bar-menu";
import { find, showText } from "./dom";

const idleAfterMs = 4000;
// While the mouse goes to the game, it wakes the buttons only this near the top.
export const wakeStripPx = 72;

/** The badge and buttons over the video, which fade away while the pointer rests. */
export class Toolbar {
  private readonly badge = find("#badge");
  private readonly lock = find("#lock-button");
  private rights: readonly Right[] = [];
  private timer?: number;

  constructor(lockPointer: () => void) {
    new BarMenu();
    this.lock.onclick = lockPointer;
    const wakeUnlessPlaying = ({ target, pointerType, clientY }: PointerEvent) => {
      if (document.pointerLockElement) return;
      if (pointerType === "mouse" && this.rights.includes("mouse") && clientY > wakeStripPx) return;
      if (!(target instanceof Element && target.closest(".touch-pad"))) this.wake();
    };
    for (const type of ["pointermove", "pointerdown"] as const) window.addEventListener(type, wakeUnlessPlaying);
    ignoreTapsWhileFaded(find("#bar nav"));

    // A button that kept the focus would swallow the game's Space and Enter.
    window.addEventListener("click", ({ detail }) => detail > 0 && blurButton());
    window.addEventListener("keydown", ({ key }) => key === "Escape" && blurButton());

    window.addEventListener("keydown", focusBarOnShiftTab);

    const fullscreen = find("#fullscreen-button");
    fullscreen.hidden = !document.fullscreenEnabled;
    fullscreen.onclick = () => (document.fullscreenElement ? document.exitFullscreen() : this.enterFullscreen());
    document.onfullscreenchange = () => setPressed(fullscreen, document.fullscreenElement !== null);
  }

  setRights(rights: readonly Right[]): void {
    if (String(rights) !== String(this.rights)) this.wake();
    this.rights = rights;
    this.lock.hidden = !rights.includes("mouse") || !("pointerLockElement" in document);
  }

  setBadge(text: string, seatColour?: number): void {
    this.badge.dataset.colour = String(seatColour ?? "");
    if (text !== this.badge.textContent) this.wake();
    showText(this.badge, text);
  }

  wake(): void {
    document.body.classList.toggle("idle", false);
    clearTimeout(this.timer);
    this.timer = setTimeout(() => document.body.classList.add("idle"), idleAfterMs);
  }

  private async enterFullscreen(): Promise<void> {
    const page = document.documentElement;
    if (!this.rights.includes("keyboard")) return page.requestFullscreen();
    // Firefox and Safari lock the keyboard by this option, and refuse it where they cannot. The client locks Chromium's.
    await page
      .requestFullscreen({ keyboardLock: "browser" } as FullscreenOptions)
      .catch(() => page.requestFullscreen());
  }
}

/** The buttons lie just above the touch pad's triggers, so a tap on a faded one only brings them back. */
function ignoreTapsWhileFaded(bar: HTMLElement): void {
  let faded = false;
  bar.addEventListener("pointerdown", ({ pointerType }) => {
    faded = pointerType === "touch" && getComputedStyle(bar).opacity === "0";
  });
  const swallow = (event: MouseEvent) => {
    if (!faded || event.detail === 0) return;
    event.stopPropagation();
    blurButton();
  };
  bar.addEventListener("click", swallow, { capture: true });
}

/** The video is the page's first element, so the browser's own step back from it would leave the page. */
function focusBarOnShiftTab(event: KeyboardEvent): void {
  const { key, shiftKey, target } = event;
  if (key !== "Tab" || !shiftKey || !(target === document.body || target instanceof HTMLVideoElement)) return;
  const last = [...document.querySelectorAll<HTMLElement>("#bar nav > button")]
    .filter((each) => each.offsetParent)
    .pop();
  if (!last || document.querySelector("dialog[open]")) return;
  event.preventDefault();
  last.focus();
}

function blurButton(): void {
  const focused = document.activeElement;
  if (focused instanceof HTMLButtonElement && !focused.closest("dialog")) focused.blur();
}
