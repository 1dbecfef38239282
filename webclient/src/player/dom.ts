import { setText } from "../common/dom";

export function find<Found extends HTMLElement = HTMLElement>(selector: string): Found {
  const found = document.querySelector<Found>(selector);
  if (!found) throw new Error(`The page has no ${selector}`);
  return found;
}

/** Shows the text, or hides the element if there is none. */
export function showText(element: HTMLElement, text: string): void {
  setText(element, text);
  element.hidden = text === "";
}

export function isPressed(button: HTMLElement): boolean {
  return button.getAttribute("aria-pressed") === "true";
}

/** The dialog that `#NAME-button` opens. As it closes the button drops the focus, since the keys are the game's. */
export function findDialog(name: string): HTMLDialogElement {
  const dialog = find<HTMLDialogElement>(`#${name}-dialog`);
  dialog.addEventListener("close", () => find(`#${name}-button`).blur());
  return dialog;
}
