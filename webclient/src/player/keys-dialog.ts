import { html, setPressed } from "../common/dom";
import { keyName } from "../common/key-name";
import { defaultKeyMap, isBindable, type KeyAction, type KeyMap, rebind } from "../sdk";
import { find, findDialog } from "./dom";
import { type KeyGroup, keyGroups } from "./key-groups";

/** Lets the guest choose which keys work the pad. */
export class KeysDialog {
  private readonly dialog = findDialog("keys");
  private readonly hint = find("#keys-hint");
  private readonly buttons = new Map<KeyAction, { button: HTMLElement; name: string }>();
  private choosing?: KeyAction;

  constructor(
    private map: KeyMap,
    private readonly onChange: (map: KeyMap) => void,
  ) {
    find("#keys-choices").append(...keyGroups.map((group) => this.row(group)));
    find("#keys-button").onclick = () => {
      this.choose(undefined);
      this.dialog.showModal();
    };
    find("#keys-reset").onclick = () => this.change(defaultKeyMap);
    find("#keys-close").onclick = () => this.dialog.close();
    this.dialog.onkeydown = (event) => this.onKey(event);
  }

  private row({ label, actions }: KeyGroup): HTMLElement {
    const row = html("div", {}, html("span", {}, label));
    row.classList.toggle("ways", actions.length > 1);
    for (const action of actions) {
      const button = html("button");
      const way = actions.length > 1 ? action.split(" ").at(-1) : undefined;
      if (way) button.dataset.way = way;
      button.onclick = () => this.choose(action);
      this.buttons.set(action, { button, name: way ? `${label} ${way}` : label });
      row.append(button);
    }
    return row;
  }

  private onKey(event: KeyboardEvent): void {
    if (!this.choosing) return;
    event.preventDefault();
    event.stopPropagation();
    if (event.repeat) return;
    if (event.code === "Escape") this.choose(undefined);
    else if (isBindable(event.code)) this.change(rebind(this.map, this.choosing, event.code));
    else this.hint.textContent = "The browser needs that key. Press another.";
  }

  private change(map: KeyMap): void {
    this.map = map;
    this.onChange(map);
    this.choose(undefined);
  }

  private choose(chosen: KeyAction | undefined): void {
    this.choosing = chosen;
    this.hint.textContent = "Click a key to change it.";
    for (const [action, { button, name }] of this.buttons) {
      button.textContent = keyName(this.map[action]);
      button.setAttribute("aria-label", `${name}: ${button.textContent}`);
      setPressed(button, action === chosen);
      if (action !== chosen) continue;
      this.hint.textContent = `Press a key for ${name}, or Escape.`;
      // Safari gives a clicked button no focus.
      button.focus();
    }
  }
}
