import type { Stats } from "../sdk";
import { create, find, setPressed } from "./dom";
import { statsRows } from "./wording";

export class StatsPanel {
  private readonly panel = find("#stats");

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

  show(stats?: Stats): void {
    const cells = statsRows(stats).flatMap(([name, value]) => [create("dt", name), create("dd", value)]);
    this.panel.replaceChildren(...cells);
  }
}
