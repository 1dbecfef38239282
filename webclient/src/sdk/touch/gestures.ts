/** Keeps the browser's own gestures off the pad, and while `active` off all of `parent`. The style sheet does the rest. */
export function blockGestures(pad: HTMLElement, parent: HTMLElement, active: () => boolean, signal: AbortSignal): void {
  // Safari's magnifier and double-tap zoom heed only this.
  pad.addEventListener("touchstart", (event) => event.cancelable && event.preventDefault(), { signal, passive: false });
  const block = (event: Event) => {
    // A long press in a text field is the way to paste.
    if (active() && !(event.target instanceof HTMLInputElement)) event.preventDefault();
  };
  for (const gesture of ["contextmenu", "gesturestart"]) parent.addEventListener(gesture, block, { signal });
}
