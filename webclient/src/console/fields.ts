import { type Child, html } from "../common/dom";

const buttonLabels = {
  a: "A",
  b: "B",
  x: "X",
  y: "Y",
  lb: "LB",
  rb: "RB",
  lt: "LT",
  rt: "RT",
  ls: "LS",
  rs: "RS",
  up: "Up",
  down: "Down",
  left: "Left",
  right: "Right",
  start: "Start",
  back: "Back",
  guide: "Guide",
};

/** A control with its name and a line of explanation. */
export function field(label: string, hint: Child, input: HTMLInputElement): HTMLElement {
  input.setAttribute("aria-label", label);
  return html("label", "field", html("span", "grow", label, html("small", {}, hint)), input);
}

export function toggle(onChange: (on: boolean) => unknown = () => {}): HTMLInputElement {
  const input = html("input", { type: "checkbox", class: "switch" });
  input.addEventListener("change", () => onChange(input.checked));
  return input;
}

export function textBox(placeholder: string, type = "text"): HTMLInputElement {
  return html("input", { class: "text", type, placeholder, autocomplete: "off", spellcheck: "false", maxlength: 500 });
}

export function group(title: string, ...content: Child[]): HTMLElement {
  return html("section", { class: "group", "aria-label": title }, html("h3", {}, title), ...content);
}

/** A tick for each of a pad's buttons. */
export function buttonPicker(onChange: (ticked: string[]) => unknown) {
  const boxes = Object.entries(buttonLabels).map(([value, label]) => ({
    label,
    box: html("input", { type: "checkbox", value }),
  }));
  const element = html("div", "chips", ...boxes.map(({ box, label }) => html("label", {}, box, label)));
  element.addEventListener("change", () =>
    onChange(boxes.filter(({ box }) => box.checked).map(({ box }) => box.value)),
  );
  const update = (ticked: string[]) => {
    for (const { box } of boxes) box.checked = ticked.includes(box.value);
  };
  return { element, update };
}
