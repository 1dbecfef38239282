import { html } from "../../common/dom";
import type { Effect } from "../haptics/motor";
import { setVariables } from "./variables";

/** Shows rumble that cannot be felt: the heavy motor at the left edge and the light one at the right, as in a pad. */
export class Glow {
  readonly root = html("div", { class: "rumble-glow", hidden: "" });
  private timer?: number;

  show({ strong, weak, ms }: Effect): void {
    clearTimeout(this.timer);
    // The square root lifts faint rumble into sight.
    setVariables(this.root, { strong: Math.sqrt(strong), weak: Math.sqrt(weak) });
    this.root.hidden = ms === 0;
    if (ms > 0) this.timer = setTimeout(() => this.hide(), ms);
  }

  hide(): void {
    clearTimeout(this.timer);
    this.root.hidden = true;
  }
}
