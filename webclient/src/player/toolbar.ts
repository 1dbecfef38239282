import { find, setPressed, setText } from "./dom";

const idleAfterMs = 4000;

/** The badge and buttons over the picture, which fade away while the pointer rests. */
export class Toolbar {
  private readonly badge = find("#badge");
  private timer?: number;

  constructor() {
    const wakeUnlessPlaying = ({ target }: Event) => {
      if (!(target instanceof Element && target.closest(".touch-pad"))) this.wake();
    };
    for (const sign of ["pointermove", "pointerdown"]) window.addEventListener(sign, wakeUnlessPlaying);

    // A button that kept the focus would swallow the game's Space and Enter.
    window.addEventListener("click", ({ detail }) => detail > 0 && blurButton());
    window.addEventListener("keydown", ({ key }) => key === "Escape" && blurButton());

    const fullscreen = find("#fullscreen-button");
    fullscreen.hidden = !document.fullscreenEnabled;
    fullscreen.onclick = () =>
      document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen();
    document.onfullscreenchange = () => setPressed(fullscreen, document.fullscreenElement !== null);
  }

  setBadge(text: string): void {
    if (text !== this.badge.textContent) this.wake();
    setText(this.badge, text);
  }

  wake(): void {
    document.body.classList.toggle("idle", false);
    clearTimeout(this.timer);
    this.timer = setTimeout(() => document.body.classList.add("idle"), idleAfterMs);
  }
}

function blurButton(): void {
  const focused = document.activeElement;
  if (focused instanceof HTMLButtonElement) focused.blur();
}
