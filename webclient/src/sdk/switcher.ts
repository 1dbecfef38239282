import { awaitFrame, type Media } from "./media";
import type { SFU } from "./protocol";
import { liveKitFrom } from "./sfu/livekit";
import { requiringH264 } from "./sfu/subscribe";
import { Viewer } from "./sfu/viewer";
import { subscribeByWHEP } from "./sfu/whep";
import type { Delivery } from "./status";

/** Where the video in the element comes from. */
export interface Picture {
  from: Delivery;
  /** Why an SFU gives no video, with the cure. The client keeps trying. */
  trouble?: string;
}

/** Chooses between the host's stream and an SFU's. The old one plays on until the new one has a frame to show. */
export class Switcher {
  shown: Picture = { from: "none" };
  viewer?: Viewer;
  /** The latest of the host's own tracks, by kind. They outlast a time in which they are not wanted. */
  private readonly direct = new Map<string, MediaStreamTrack>();
  /** The new stream's audio, which waits for its first frame. */
  private audio?: MediaStreamTrack;
  private waiting?: AbortController;

  constructor(
    private readonly page: string | URL,
    private readonly media: Media,
    private wanted: Delivery,
    private readonly onChange: (shown: Picture) => void,
  ) {}

  want(stream: Delivery, sfu?: SFU): void {
    const changed = stream !== this.wanted;
    if (changed) this.stopWaiting();
    this.wanted = stream;
    const { viewer, shown } = this;
    if (stream === "sfu" && sfu && !changed && viewer?.sfu.url === sfu.url) viewer.sfu = sfu;
    else if (stream === "sfu" && sfu) this.view(sfu);
    else if (stream === "none") this.close();
    else if (shown.from !== "sfu") this.settle(shown.from);
    if (this.shown.from !== "none") return;
    for (const track of this.direct.values()) if (track.readyState === "live") this.take("direct", track);
  }

  takeDirect(track: MediaStreamTrack): void {
    this.direct.set(track.kind, track);
    this.take("direct", track);
  }

  close(): void {
    this.stopWaiting();
    this.media.detach();
    this.wanted = "none";
    this.settle("none");
  }

  private take(from: Delivery, track: MediaStreamTrack): void {
    if (from !== this.wanted) return;
    const shown = this.shown.from;
    if (shown === "none" || (shown === "direct" && from === "direct")) {
      this.media.attach(track);
      if (track.kind === "video") this.settle(from);
    } else if (track.kind === "video") this.awaitVideo(from, track);
    else if (shown === from) this.media.attach(track);
    else this.audio = track;
  }

  private view(sfu: SFU): void {
    this.viewer?.close();
    const subscribe = sfu.kind === "livekit" ? liveKitFrom(this.page) : subscribeByWHEP;
    this.viewer = new Viewer(sfu, requiringH264(subscribe), {
      track: (track) => this.take("sfu", track),
      trouble: (trouble) => this.show({ ...this.shown, trouble }),
    });
  }

  private awaitVideo(from: Delivery, track: MediaStreamTrack): void {
    this.waiting?.abort();
    this.waiting = new AbortController();
    awaitFrame(track, this.waiting.signal, () => {
      this.media.replaceVideo(track);
      if (this.audio) this.media.attach(this.audio);
      this.audio = undefined;
      this.show({ from });
      this.settle(from);
    });
  }

  private stopWaiting(): void {
    this.waiting?.abort();
    this.audio = undefined;
  }

  private settle(from: Delivery): void {
    if (this.wanted !== "sfu") {
      this.viewer?.close();
      this.viewer = undefined;
    }
    this.show({ from, trouble: this.viewer && this.shown.trouble });
  }

  private show(next: Picture): void {
    if (next.from === this.shown.from && next.trouble === this.shown.trouble) return;
    this.shown = next;
    this.onChange(next);
  }
}
