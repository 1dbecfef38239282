import { type Child, html } from "./dom";

/** A titled part of a page. */
export function panel(title: string, beside: Child[], ...content: Child[]): HTMLElement {
  return html(
    "section",
    { class: "panel", "aria-label": title },
    html("header", {}, html("h2", {}, title), ...beside),
    ...content,
  );
}

export function logo(): HTMLElement {
  return html("h1", "logo", html("img", { src: "icon.svg", alt: "" }), "passpad");
}
