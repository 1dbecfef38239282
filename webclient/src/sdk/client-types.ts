import type { LinkState } from "./connection/link-state";
import type { Failure } from "./failures";
import type { Motor } from "./haptics/motor";
import type { InputEvents } from "./input/browser";
import type { Sound } from "./media";
import type { Stats } from "./stats/summary";
import type { Status } from "./status";
import type { Picture } from "./switcher";

export interface ClientOptions {
  /** The address of the host's page. */
  url: string | URL;
  /** The room code, as typed. */
  code: string;
  /** From the `ticket` event of another browser, whose place this one takes. */
  ticket?: string;
  name?: string;
  /** A cap on the video, in bits a second, to save data. */
  maxBitrate?: number;
  /** Joins as a controller alone, with no video or audio. */
  padOnly?: boolean;
  /** An embedding app's own motor, in place of the browser's. */
  motor?: Motor;
  /** Keys count only while the focus is within this element, which a click on it gives. By default they are the whole page's. */
  keyScope?: HTMLElement;
  video: HTMLVideoElement;
  audio: HTMLAudioElement;
}

export interface ClientEvents extends InputEvents {
  welcome: { guest: string; name: string; game: string };
  ticket: { ticket: string; seconds: number };
  /** Video is showing: the first, or the first after a time with none. */
  playing: undefined;
  /** The video's source changed, or the trouble with an SFU did. */
  picture: Picture;
  /** The game, rights, seats, the video's limit or the host's notice changed. */
  status: Status;
  /** Why the host did not do as asked. */
  declined: string;
  sound: Sound;
  /** The browser will not play the video without a tap, or does again. Meanwhile `sound` says `blocked` too. */
  pictureBlocked: boolean;
  /** Why the host's video is missing or frozen though the link is up; undefined once that is over. */
  trouble: Failure | undefined;
  link: LinkState;
  /** Once a second, while switched on by `measure`. */
  stats: Stats;
  /** The last event. Leaving does not cause it. */
  ended: Failure;
}
