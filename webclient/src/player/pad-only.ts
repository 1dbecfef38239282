import { setPressed } from "../common/dom";
import { isPadOnly, withPadOnly } from "../common/link";
import type { Status } from "../sdk";
import { playBlankVideo } from "./blank-video";
import { find } from "./dom";

/** Switches the picture and sound off and on. The page's address holds the choice, so it lasts through a reload. */
export class PadOnlySwitch {
  private readonly button = find("#pad-only-button");
  private stopBlankVideo?: () => void;

  constructor(onChange: (padOnly: boolean) => void) {
    this.button.onclick = () => {
      history.replaceState(null, "", withPadOnly(location.href, !this.on));
      onChange(this.on);
    };
  }

  get on(): boolean {
    return isPadOnly(location.href);
  }

  /** `connected` is false while the page waits for a host that has stopped, which it may do all night. */
  show({ padOnly, rights }: Status, connected: boolean): void {
    if (padOnly && connected && !navigator.wakeLock) this.stopBlankVideo ??= playBlankVideo();
    else {
      this.stopBlankVideo?.();
      this.stopBlankVideo = undefined;
    }
    setPressed(this.button, padOnly);
    this.button.hidden = !padOnly && rights.length === 0;
    find("#pad-only-note").hidden = !padOnly;
  }
}
