import { svg } from "../common/dom";
import type { Pad } from "./room";

const outline =
  "M44 17h72c15 0 23 7 28 22l10 37c4 18-15 25-25 13l-13-14H44L31 89C21 101 2 94 6 76l10-37c5-15 13-22 28-22z";
const stickTravel = 6;
const stickMax = 32767;
const triggerMax = 255;

const disc = (cx: number, cy: number, r: number) => svg("circle", { cx, cy, r });
const slab = (x: number, y: number, width: number, height: number) => svg("rect", { x, y, width, height, rx: 2 });

/** A pad that lights up as it is used. */
export function padPicture() {
  // By XInput's bits, from the lowest.
  const buttons = {
    up: slab(57, 50, 6, 7),
    down: slab(57, 63, 6, 7),
    left: slab(50, 57, 7, 6),
    right: slab(63, 57, 7, 6),
    start: disc(93, 37, 3),
    back: disc(67, 37, 3),
    ls: disc(40, 40, 7),
    rs: disc(99, 59, 7),
    lb: slab(30, 10, 26, 5),
    rb: slab(104, 10, 26, 5),
    guide: disc(80, 28, 4.5),
    unused: svg("g", {}),
    a: disc(121, 49, 4.5),
    b: disc(130, 40, 4.5),
    x: disc(112, 40, 4.5),
    y: disc(121, 31, 4.5),
  };
  for (const [name, shape] of Object.entries(buttons)) shape.dataset.control = name;
  const pulls = [slab(34, 2, 0, 5), slab(108, 2, 0, 5)] as const;
  for (const pull of pulls) pull.classList.add("on");
  const element = svg(
    "svg",
    { class: "pad", viewBox: "0 0 160 98", role: "img", "aria-label": "The pad's live input" },
    svg("path", { class: "shell", d: outline }),
    svg("g", { class: "wells" }, disc(40, 40, 12), disc(99, 59, 12)),
    slab(34, 2, 18, 5),
    slab(108, 2, 18, 5),
    ...pulls,
    ...Object.values(buttons),
  );

  function lean(stick: SVGElement, x: number, y: number) {
    stick.setAttribute("transform", `translate(${(x / stickMax) * stickTravel} ${(-y / stickMax) * stickTravel})`);
    stick.classList.toggle("moved", x !== 0 || y !== 0);
  }

  function show({ buttons: bits = 0, lt = 0, rt = 0, lx = 0, ly = 0, rx = 0, ry = 0 }: Partial<Pad> = {}) {
    for (const [bit, shape] of Object.values(buttons).entries())
      shape.classList.toggle("on", ((bits >> bit) & 1) === 1);
    pulls[0].setAttribute("width", String((18 * lt) / triggerMax));
    pulls[1].setAttribute("width", String((18 * rt) / triggerMax));
    lean(buttons.ls, lx, ly);
    lean(buttons.rs, rx, ry);
  }
  return { element, show };
}
