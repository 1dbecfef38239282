/** Sets the custom properties that the style sheet draws from. */
export function setVariables(element: HTMLElement, values: Record<string, number>, unit = ""): void {
  for (const [name, value] of Object.entries(values)) element.style.setProperty(`--${name}`, `${value}${unit}`);
}
