/** `blocked`: the browser wants a tap first. `none`: the host has sent no sound. */
export type Sound = "none" | "blocked" | "on" | "muted";

export function decodesH264(): boolean {
  return RTCRtpReceiver.getCapabilities("video")?.codecs.some(({ mimeType }) => /\/h264$/i.test(mimeType)) ?? false;
}

/** Calls `ready` once a picture track has given a frame, which it learns from an element that nobody sees. */
export function awaitFrame(track: MediaStreamTrack, signal: AbortSignal, ready: () => void): void {
  const probe = Object.assign(document.createElement("video"), { muted: true, playsInline: true });
  const release = () => (probe.srcObject = null);
  const finish = () => {
    release();
    ready();
  };
  signal.addEventListener("abort", release);
  probe.addEventListener("loadeddata", finish, { once: true, signal });
  probe.srcObject = new MediaStream([track]);
  probe.play().catch((error: DOMException) => error.name === "NotAllowedError" && !signal.aborted && finish());
}

/** Plays picture and sound in separate elements, so that the picture never waits for the sound. */
export class Media {
  constructor(
    private readonly video: HTMLVideoElement,
    private readonly audio: HTMLAudioElement,
    private readonly onSound: (sound: Sound) => void,
  ) {
    // The only kind of video that every browser plays unasked.
    video.muted = true;
    video.playsInline = true;
  }

  attach(track: MediaStreamTrack): void {
    const element = track.kind === "video" ? this.video : this.audio;
    element.srcObject = new MediaStream([track]);
    this.play(element);
  }

  /** Changes the picture within the element's stream, which keeps the last frame up. A new stream would blank it. */
  replacePicture(track: MediaStreamTrack): void {
    const stream = this.video.srcObject;
    if (!(stream instanceof MediaStream) || !stream.active) {
      this.attach(track);
      return;
    }
    const old = stream.getTracks().filter((each) => each !== track);
    stream.addTrack(track);
    for (const each of old) stream.removeTrack(each);
  }

  setMuted(muted: boolean): void {
    this.audio.muted = muted;
    // A phone that is saving power refuses even muted video until a tap.
    for (const element of [this.video, this.audio]) if (element.srcObject) this.play(element);
  }

  detach(): void {
    this.video.srcObject = null;
    this.audio.srcObject = null;
  }

  private play(element: HTMLMediaElement): void {
    element.play().catch((error: DOMException) => {
      if (error.name === "NotAllowedError") this.onSound("blocked");
    });
    // A refusal leaves the element paused; the promise, in contrast, waits for the first samples.
    if (element === this.audio && !element.paused) this.onSound(element.muted ? "muted" : "on");
  }
}
