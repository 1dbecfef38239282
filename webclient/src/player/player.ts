import { capIn, codeIn, linkWithTicket, secretsIn, ticketIn } from "../common/link";
import { Client, defaultKeyMap, type Failure, type KeyMap, noStatus, type Status, TouchControls } from "../sdk";
import { holdAspect } from "./aspect";
import { find } from "./dom";
import { showKeyLegend } from "./key-legend";
import { KeysDialog } from "./keys-dialog";
import { Messages } from "./messages";
import { MouseControls } from "./mouse-controls";
import { Notice } from "./notice";
import { OwnName } from "./own-name";
import { PadDialog } from "./pad-dialog";
import { PadOnlySwitch } from "./pad-only";
import { PassDialog } from "./pass-dialog";
import { type Received, Reception } from "./reception";
import { reloadOnce } from "./reload";
import { RoomDialog } from "./room-dialog";
import { saverCaps } from "./saver";
import { offerSaverDialog } from "./saver-dialog";
import { loadSettings, type Settings, saveSettings } from "./settings";
import { SoundControls } from "./sound-controls";
import { StatsPanel } from "./stats-panel";
import { StatusScreen } from "./status-screen";
import { TextDialog } from "./text-dialog";
import { Toolbar } from "./toolbar";
import { TurnPanel } from "./turn-panel";
import { Welcome } from "./welcome";
import { badgeFor, type Ending, endingFor, left, leftUnheard, noCode, ownColour, plainHTTPLoss } from "./wording";

const workingRights = ({ rights, keysPaused, standing }: Status) =>
  keysPaused ? [] : rights.filter((right) => right !== "pad" || !standing);

/** Wires the page's parts to the current client. */
export class Player {
  private client?: Client;
  private status = noStatus;
  private readonly messages = new Messages();
  private readonly notice = new Notice(this.messages);
  private readonly settings = loadSettings(() => localStorage);
  private readonly name = new OwnName(this.settings.name);
  private readonly screen = new StatusScreen({
    join: (code) => this.goTo(code),
    retry: () => this.join(),
    rename: (name) => this.rename(name),
  });
  // A lock is refused for a moment after Escape, and the next click gets it.
  private readonly toolbar = new Toolbar(() => this.client?.lockPointer().catch(() => {}));
  private readonly mouse = new MouseControls(this.messages);
  private readonly padDialog = new PadDialog(new Map(this.settings.padLayouts), {
    use: (layouts, unknownPads) => {
      this.client?.setPadLayouts(layouts);
      this.notice.update({ unknownPads });
    },
    save: (layouts) => this.save({ padLayouts: [...layouts] }),
  });
  private readonly sound = new SoundControls(this.messages, this.settings, (change) => this.save(change));
  private readonly stats = new StatsPanel(this.messages, (open) => this.client?.measure(open));
  private readonly touch = new TouchControls({
    settings: this.settings,
    save: (change) => this.save(change),
  });
  private readonly text = new TextDialog();
  private readonly turns = new TurnPanel(this.messages);
  private readonly welcome = new Welcome(this.messages, {
    name: () => this.name.value,
    rename: (name) => this.rename(name),
  });
  private readonly room = new RoomDialog({
    rename: (name) => this.rename(name),
    move: () => this.client?.requestTicket() ?? false,
    leave: () => this.end(this.client?.leave() ? left : leftUnheard),
  });
  private readonly pass = new PassDialog({
    pass: (guest, seat) => this.client?.passPad(guest, seat),
    stand: () => this.client?.standUp(),
  });
  private readonly padOnly = new PadOnlySwitch((on) => this.client?.setPadOnly(on));
  private readonly showCap = offerSaverDialog(this.settings.maxBitrate, (cap) => this.setMaxBitrate(cap));

  constructor() {
    new KeysDialog(this.keyMap, (map) => this.setKeyMap(map));
    find("#touch-button").onclick = () => this.touch.openSettings();
    holdAspect(find("video"));
  }

  /** Joins the room that the address names, leaving any other. */
  join(): void {
    this.close();
    const code = codeIn(location.hash);
    if (code === "") {
      this.end(noCode);
      return;
    }
    this.takeCap(capIn(location.hash));
    const client = new Client({
      url: location.href,
      code,
      ticket: ticketIn(location.hash),
      name: this.name.value,
      padOnly: this.padOnly.on,
      maxBitrate: this.settings.maxBitrate,
      video: find("video"),
      audio: find("audio"),
    });
    this.client = client;
    client.setKeyMap(this.keyMap);
    client.on("playing", () => {
      this.toolbar.wake();
      client.measure(this.stats.open);
      if (!isSecureContext) this.messages.announce(plainHTTPLoss(navigator.userAgent, this.status.rights));
    });
    client.on("ticket", ({ ticket, seconds }) =>
      this.room.showLink(linkWithTicket(location.href, ticket, this.settings.maxBitrate), seconds),
    );
    client.on("status", (status) => this.showStatus(status));
    client.on("declined", (why) => this.messages.announce(`Sorry, ${why}.`));
    client.on("stats", (stats) => this.stats.show(stats));
    new Reception(client, this.screen, (received) => this.showReception(received));
    client.on("paused", (paused) => this.notice.update({ paused }));
    client.on("pads", (names) => this.padDialog.setPads(names));
    client.on("ended", (failure) => this.fail(failure));
    this.welcome.follow(client);
    this.sound.follow(client);
    this.mouse.follow(client);
    this.touch.attach(client);
    this.screen.showConnecting();
    // A ticket works once, so a reload must not bring it again.
    if (ticketIn(location.hash)) history.replaceState(null, "", `#${code}`);
    client.join();
  }

  close(): void {
    this.welcome.follow(undefined);
    this.touch.detach();
    for (const dialog of document.querySelectorAll("dialog")) dialog.close();
    this.showGame("");
    this.client?.close();
    this.turns.show(undefined, noStatus);
    this.pass.show(noStatus);
    this.padOnly.show(noStatus, false);
    this.client = undefined;
    this.sound.follow(undefined);
    this.mouse.follow(undefined);
    this.padDialog.setPads([]);
    this.text.offer(undefined);
    this.status = noStatus;
    this.notice.clear();
    this.messages.clear();
  }

  private get keyMap(): KeyMap {
    return this.settings.keyMap ?? defaultKeyMap;
  }

  private save(change: Partial<Settings>): void {
    Object.assign(this.settings, change);
    saveSettings(() => localStorage, change);
  }

  private goTo(code: string): void {
    if (code === secretsIn(location.hash)) this.join();
    else location.hash = code;
  }

  private rename(name: string): void {
    this.name.value = name;
    this.save({ name });
    this.client?.setName(name);
  }

  private setMaxBitrate(cap: number): void {
    this.save({ maxBitrate: cap });
    this.client?.setMaxBitrate(cap);
  }

  /** Takes over the data saver's cap from the browser that the guest has moved from. */
  private takeCap(cap: number): void {
    if (cap === 0 || !saverCaps.includes(cap)) return;
    this.save({ maxBitrate: cap });
    this.showCap(cap);
  }

  private setKeyMap(keyMap: KeyMap): void {
    this.save({ keyMap });
    this.client?.setKeyMap(keyMap);
    showKeyLegend(this.messages, workingRights(this.status), keyMap);
  }

  private fail(failure: Failure): void {
    if (failure.code !== "old-page" || !reloadOnce()) this.end(endingFor(failure, this.status.knocking));
  }

  private showReception({ hostUp, showsVideo, present, situation }: Received): void {
    this.padOnly.show(this.status, hostUp);
    this.stats.setHasVideo(showsVideo);
    this.welcome.show(this.status, present);
    this.notice.update(situation);
  }

  private showGame(game: string): void {
    document.title = game ? `${game} · passpad` : "passpad";
    this.room.setGame(game);
  }

  private end(ending: Ending): void {
    this.close();
    this.screen.showEnding(ending, codeIn(location.hash));
  }

  private showStatus(status: Status): void {
    this.toolbar.setBadge(badgeFor(status), ownColour(status));
    this.stats.setStatus(status);
    this.showGame(status.game);
    document.body.toggleAttribute("data-no-game", status.absence !== undefined);
    this.toolbar.setRights(workingRights(status));
    showKeyLegend(this.messages, workingRights(status), this.keyMap);
    find("#saver-button").hidden = status.stream !== "direct" || status.padOnly;
    this.text.offer(workingRights(status).includes("keyboard") ? this.client : undefined);
    this.turns.show(this.client, status);
    this.pass.show(status);
    this.room.show(status);
    this.status = status;
    this.notice.setStatus(status);
  }
}
