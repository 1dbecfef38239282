import { find } from "./dom";

/** How many of the bar's slots an item takes. */
const slotsOf = (item: HTMLElement) => Number(item.dataset.slots ?? 1);

/** Keeps as many buttons on the bar as the style sheet's `--slots` allows, and the rest under More. */
export class BarMenu {
  private readonly nav = find("#bar nav");
  private readonly menu = find("#menu");
  private readonly more = find("#more-button");
  private readonly volume = find("#volume-field");
  private readonly items = [...this.nav.querySelectorAll<HTMLElement>(":scope > :not(#more-button, #menu)")];
  private due = false;

  constructor() {
    const changes = new MutationObserver(() => this.arrangeBeforePaint());
    for (const item of this.items) changes.observe(item, { attributeFilter: ["hidden"] });
    changes.observe(document.body, { attributeFilter: ["data-state"] });
    window.addEventListener("resize", () => this.arrange());
    this.more.onclick = () => this.setOpen(this.menu.hidden === true);
    this.menu.addEventListener("click", ({ target }) => (target as Element).closest("button") && this.close());
    const closeFromOutside = ({ target }: Event) => this.nav.contains(target as Node) || this.close();
    for (const type of ["pointerdown", "focusin"]) window.addEventListener(type, closeFromOutside, { capture: true });
    window.addEventListener("keydown", ({ key }) => key === "Escape" && this.close());
  }

  private close(): void {
    this.setOpen(false);
  }

  private setOpen(open: boolean): void {
    this.menu.hidden = !open;
    this.more.setAttribute("aria-expanded", String(open));
  }

  /** Reading styles after each change would have the browser work them out each time, and hold up the first picture. */
  private arrangeBeforePaint(): void {
    if (this.due) return;
    this.due = true;
    requestAnimationFrame(() => {
      this.due = false;
      this.arrange();
    });
  }

  private arrange(): void {
    const shown = this.items.filter((item) => getComputedStyle(item).display !== "none");
    let free = Number(getComputedStyle(this.nav).getPropertyValue("--slots"));
    let spare: HTMLElement[] = [];
    if (shown.reduce((sum, item) => sum + slotsOf(item), 0) > free) {
      // More takes a slot itself, and the slider is the first to go.
      free -= 1;
      spare = shown.filter((item) => {
        if (item !== this.volume) free -= slotsOf(item);
        return item === this.volume || free < 0;
      });
    }
    this.more.hidden = spare.length === 0;
    if (this.more.hidden) this.close();
    let [nextOnBar, nextInMenu]: [Node, Node | null] = [this.more, null];
    for (const item of [...this.items].reverse()) {
      const [parent, next] = spare.includes(item) ? [this.menu, nextInMenu] : [this.nav, nextOnBar];
      // An element that is moved loses the focus, so only those that must move do.
      if (item.parentNode !== parent) parent.insertBefore(item, next);
      if (parent === this.menu) nextInMenu = item;
      else nextOnBar = item;
    }
  }
}
