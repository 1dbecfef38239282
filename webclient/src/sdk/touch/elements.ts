import { create } from "../../common/elements";

export function part(tag: string, className: string, ...children: (Node | string)[]): HTMLElement {
  return Object.assign(create(tag, ...children), { className });
}

export function button(label: string, onclick: () => void): HTMLElement {
  return Object.assign(create("button", label), { type: "button", onclick });
}

/** Sets the custom properties that the style sheet draws from. */
export function setVariables(element: HTMLElement, values: Record<string, number>, unit = ""): void {
  for (const [name, value] of Object.entries(values)) element.style.setProperty(`--${name}`, `${value}${unit}`);
}
