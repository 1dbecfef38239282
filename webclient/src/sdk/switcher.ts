import { awaitFrame, type Media } from "./media";
import type { SFU } from "./protocol";
import { liveKitFrom } from "./sfu/livekit";
import { Viewer } from "./sfu/viewer";
import { subscribeByWHEP } from "./sfu/whep";
import type { Stream } from "./status";

/** Where the picture in the element comes from. */
export interface Picture {
  from: Stream;
  /** Why an SFU gives no picture, with the cure. The client keeps trying. */
  trouble?: string;
}

/** Chooses between the host's stream and an SFU's. The old one plays on until the new one has a frame to show. */
export class Switcher {
  picture: Picture = { from: "none" };
  viewer?: Viewer;
  private wanted: Stream = "direct";
  /** The sound that waits for its picture. */
  private sound?: MediaStreamTrack;
  private waiting?: AbortController;

  constructor(
    private readonly page: string | URL,
    private readonly media: Media,
    private readonly onChange: (picture: Picture) => void,
  ) {}

  want(stream: Stream, sfu?: SFU): void {
    const changed = stream !== this.wanted;
    if (changed) this.stopWaiting();
    this.wanted = stream;
    const { viewer, picture } = this;
    if (stream === "sfu" && sfu && !changed && viewer?.sfu.url === sfu.url) viewer.sfu = sfu;
    else if (stream === "sfu" && sfu) this.view(sfu);
    else if (stream === "none") this.close();
    else if (picture.from !== "sfu") this.settle(picture.from);
  }

  take(from: Stream, track: MediaStreamTrack): void {
    if (from !== this.wanted) return;
    const shown = this.picture.from;
    if (shown === "none" || (shown === "direct" && from === "direct")) {
      this.media.attach(track);
      if (track.kind === "video") this.settle(from);
    } else if (track.kind === "video") this.awaitPicture(from, track);
    else if (shown === from) this.media.attach(track);
    else this.sound = track;
  }

  close(): void {
    this.stopWaiting();
    this.media.detach();
    this.wanted = "none";
    this.settle("none");
  }

  private view(sfu: SFU): void {
    this.viewer?.close();
    this.viewer = new Viewer(sfu, sfu.kind === "livekit" ? liveKitFrom(this.page) : subscribeByWHEP, {
      track: (track) => this.take("sfu", track),
      trouble: (trouble) => this.show({ ...this.picture, trouble }),
    });
  }

  private awaitPicture(from: Stream, track: MediaStreamTrack): void {
    this.waiting?.abort();
    this.waiting = new AbortController();
    awaitFrame(track, this.waiting.signal, () => {
      this.media.replacePicture(track);
      if (this.sound) this.media.attach(this.sound);
      this.sound = undefined;
      this.show({ from });
      this.settle(from);
    });
  }

  private stopWaiting(): void {
    this.waiting?.abort();
    this.sound = undefined;
  }

  private settle(from: Stream): void {
    if (this.wanted !== "sfu") {
      this.viewer?.close();
      this.viewer = undefined;
    }
    this.show({ from, trouble: this.viewer && this.picture.trouble });
  }

  private show(next: Picture): void {
    if (next.from === this.picture.from && next.trouble === this.picture.trouble) return;
    this.picture = next;
    this.onChange(next);
  }
}
