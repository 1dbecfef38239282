import type { Effect } from "../haptics";
import { part, setVariables } from "./elements";

/** Shows rumble that cannot be felt: the heavy motor at the left edge and the light one at the right, as in a pad. */
export class Glow {
  readonly root = Object.assign(part("div", "rumble-glow"), { hidden: true });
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
