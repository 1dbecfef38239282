import type { Control, PadState } from "../sdk";
import { create, find, isPressed, setPressed } from "./dom";
import { Fingers } from "./fingers";

// styles/touch-pad.css places each control, and draws those with no label.
const labels: Record<Control, string> = {
  ...{ a: "A", b: "B", x: "X", y: "Y", lb: "LB", rb: "RB", lt: "LT", rt: "RT", ls: "LS", rs: "RS" },
  ...{ back: "Back", start: "Start", guide: "", up: "", down: "", left: "", right: "" },
  ...{ "left-stick": "", "right-stick": "" },
};

// A stick is fully tilted a little inside its rim, as a share of its width.
const stickReach = 0.4;

/** The on-screen pad. Without a touch screen it builds nothing. */
export class TouchPad {
  private readonly root = find("#touch-pad");
  private readonly toggle = find("#touch-button");
  private readonly elements = new Map<Control, HTMLElement>();
  private readonly fingers = new Fingers();

  constructor(private readonly onChange: (state: PadState) => void) {
    if (navigator.maxTouchPoints === 0 && !matchMedia("(any-pointer: coarse)").matches) return;
    for (const control of Object.keys(labels) as Control[]) this.addControl(control);

    window.addEventListener("pointermove", (event) => this.fingers.move(event.pointerId, event) && this.update());
    window.addEventListener("pointerup", (event) => this.fingers.lift(event.pointerId) && this.update());
    const release = () => this.release();
    for (const upset of ["pointercancel", "blur", "orientationchange"]) window.addEventListener(upset, release);
    matchMedia("(orientation: portrait)").addEventListener("change", release);
    document.addEventListener("visibilitychange", release);
    this.root.oncontextmenu = (event) => event.preventDefault();
    this.toggle.onclick = () => {
      setPressed(this.toggle, !isPressed(this.toggle));
      this.setAllowed(true);
    };
  }

  setAllowed(allowed: boolean): void {
    if (this.elements.size === 0) return;
    const showing = allowed && isPressed(this.toggle);
    this.toggle.hidden = !allowed;
    this.root.hidden = !showing;
    document.body.classList.toggle("touch", showing);
    if (!showing) this.release();
  }

  private addControl(control: Control): void {
    const element = create("div", labels[control]);
    element.dataset.control = control;
    element.setAttribute("role", "button");
    element.setAttribute("aria-label", control.replace("-", " "));
    element.onpointerdown = (event) => {
      const { left, top, width, height } = element.getBoundingClientRect();
      const target = { control, x: left + width / 2, y: top + height / 2, reach: width * stickReach };
      this.fingers.place(event.pointerId, target, event);
      this.update();
    };
    this.elements.set(control, element);
    this.root.append(element);
  }

  private release(): void {
    this.fingers.liftAll();
    this.update();
  }

  private update(): void {
    this.onChange(this.fingers.state());
    const held = this.fingers.held();
    for (const [control, element] of this.elements) {
      element.classList.toggle("held", held.has(control));
      if (!control.endsWith("stick")) continue;
      element.style.setProperty("--tilt-x", String(held.get(control)?.x ?? 0));
      element.style.setProperty("--tilt-y", String(held.get(control)?.y ?? 0));
    }
  }
}
