import { html, setPressed } from "../common/dom";
import type { Limit, Stats } from "../sdk";
import { find } from "./dom";
import { statsRows } from "./wording";

export class StatsPanel {
  private readonly panel = find("#stats");
  private limit: Limit = "none";

  constructor(onToggle: (open: boolean) => void) {
    const button = find("#stats-button");
    button.onclick = () => {
      this.panel.hidden = this.open;
      setPressed(button, this.open);
      this.show();
      onToggle(this.open);
    };
  }

  get open(): boolean {
    return !this.panel.hidden;
  }

  /** It shows with the next figures. */
  setLimit(limit: Limit): void {
    this.limit = limit;
  }

  show(stats?: Stats): void {
    const cells = statsRows(this.limit, stats).flatMap(([name, value]) => [
      html("dt", {}, name),
      html("dd", {}, value),
    ]);
    this.panel.replaceChildren(...cells);
  }
}
