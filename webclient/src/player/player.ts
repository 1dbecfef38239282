import { Client, defaultKeyMap, type KeyMap, type Status } from "../sdk";
import { Curtain } from "./curtain";
import { find, setText } from "./dom";
import { showKeyLegend } from "./key-legend";
import { KeysDialog } from "./keys-dialog";
import { codeIn } from "./link";
import { offerNameDialog } from "./name-dialog";
import { PadDialog } from "./pad-dialog";
import { offerSaverDialog } from "./saver-dialog";
import { loadSettings, saveSettings } from "./settings";
import { holdShape } from "./shape";
import { SoundButtons } from "./sound-buttons";
import { StatsPanel } from "./stats-panel";
import { Toolbar } from "./toolbar";
import { TouchControls } from "./touch";
import { badgeFor, type Ending, endingFor, noCode, noticeFor, type Situation } from "./wording";

const calm: Situation = {
  status: { rights: [], pads: [], limit: "none", notice: "" },
  stalled: false,
  paused: false,
  unknownPads: [],
};

/** Wires the page's parts to the client of the moment. */
export class Player {
  private client?: Client;
  private situation = calm;
  private readonly settings = loadSettings(() => localStorage);
  private readonly curtain = new Curtain({ join: (code) => this.goTo(code), retry: () => this.join() });
  private keyMap = this.settings.keyMap ?? defaultKeyMap;
  // A lock is refused for a moment after Escape, and the next click gets it.
  private readonly toolbar = new Toolbar(() => this.client?.lockPointer().catch(() => {}));
  private readonly padDialog = new PadDialog(new Map(this.settings.padLayouts), {
    use: (layouts, unknownPads) => {
      this.client?.setPadLayouts(layouts);
      this.notify({ unknownPads });
    },
    save: (layouts) => saveSettings(() => localStorage, { padLayouts: [...layouts] }),
  });
  private readonly sound = new SoundButtons((muted) => this.client?.setMuted(muted));
  private readonly stats = new StatsPanel((open) => this.client?.measure(open));
  private readonly touch = new TouchControls({
    settings: this.settings,
    save: (change) => saveSettings(() => localStorage, change),
  });

  constructor() {
    offerNameDialog(
      () => this.settings.name,
      (name) => this.rename(name),
    );
    offerSaverDialog(this.settings.maxBitrate, (cap) => this.setMaxBitrate(cap));
    new KeysDialog(this.keyMap, (map) => this.setKeyMap(map));
    find("#touch-button").onclick = () => this.touch.openSettings();
    holdShape(find("video"));
  }

  /** Joins the room that the address names, leaving any other. */
  join(): void {
    this.leave();
    const code = codeIn(location.hash);
    if (code === "") {
      this.end(noCode);
      return;
    }
    const client = new Client({
      url: location.href,
      code,
      name: this.settings.name,
      maxBitrate: this.settings.maxBitrate,
      video: find("video"),
      audio: find("audio"),
    });
    this.client = client;
    client.setKeyMap(this.keyMap);
    client.on("playing", () => {
      this.curtain.lift();
      this.toolbar.wake();
      client.measure(this.stats.open);
    });
    client.on("status", (status) => this.showStatus(status));
    client.on("sound", (sound) => this.sound.show(sound));
    client.on("stats", (stats) => this.stats.show(stats));
    client.on("stalled", (stalled) => this.notify({ stalled }));
    client.on("paused", (paused) => this.notify({ paused }));
    client.on("unmappedPads", (names) => this.padDialog.setPads(names));
    client.on("ended", (failure) => this.end(endingFor(failure)));
    this.touch.attach(client);
    this.curtain.showConnecting();
    client.join();
  }

  leave(): void {
    this.touch.detach();
    this.client?.leave();
    this.client = undefined;
    this.sound.show("none");
    this.padDialog.setPads([]);
    this.notify(calm);
  }

  private goTo(code: string): void {
    if (code === codeIn(location.hash)) this.join();
    else location.hash = code;
  }

  private rename(name: string): void {
    if (name === this.settings.name) return;
    this.settings.name = name;
    saveSettings(() => localStorage, { name });
    this.join();
  }

  private setMaxBitrate(cap: number): void {
    this.settings.maxBitrate = cap;
    saveSettings(() => localStorage, { maxBitrate: cap });
    this.client?.setMaxBitrate(cap);
  }

  private setKeyMap(keyMap: KeyMap): void {
    this.keyMap = keyMap;
    saveSettings(() => localStorage, { keyMap });
    this.client?.setKeyMap(keyMap);
    showKeyLegend(this.situation.status.rights, keyMap);
  }

  private end(ending: Ending): void {
    this.leave();
    this.curtain.showEnding(ending, codeIn(location.hash));
  }

  private showStatus(status: Status): void {
    this.toolbar.setBadge(badgeFor(status));
    this.stats.setLimit(status.limit);
    this.toolbar.setRights(status.rights);
    showKeyLegend(status.rights, this.keyMap);
    this.notify({ status });
  }

  private notify(change: Partial<Situation>): void {
    this.situation = { ...this.situation, ...change };
    setText(find("#notice"), noticeFor(this.situation));
  }
}
