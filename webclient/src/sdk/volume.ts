/** An iPhone or an iPad leaves a media element's volume to the device's own buttons. */
function ignoresVolume(element: HTMLMediaElement): boolean {
  return CSS.supports("selector(:volume-locked)") && element.matches(":volume-locked");
}

/** The way through Web Audio. */
interface GainGraph {
  context: AudioContext;
  gain: GainNode;
  output: MediaStream;
  /** Some browsers decode a remote track only while an element plays it. */
  sink: HTMLAudioElement;
}

/**
 * Feeds a track to an audio element at a chosen volume. Only where the element ignores its own volume, and only
 * below full, does the sound go through Web Audio, since that adds delay.
 */
export class Volume {
  private level = 1;
  private locked = false;
  private input: MediaStream | null = null;
  private output: MediaStream | null = null;
  private graph?: GainGraph;

  /** `onChange` says that the element has a new stream, or that `blocked` has changed. */
  constructor(
    private readonly element: HTMLAudioElement,
    private readonly onChange: () => void,
  ) {}

  /** Web Audio wants a tap. */
  get blocked(): boolean {
    return this.graph !== undefined && this.graph.context.state !== "running";
  }

  setTrack(track?: MediaStreamTrack): void {
    this.input = track ? new MediaStream([track]) : null;
    this.closeGraph();
    this.route();
  }

  set(level: number): void {
    this.element.volume = this.level = level;
    this.checkElement();
    // Some versions of iOS take the value, and put their own back a moment later.
    setTimeout(() => this.checkElement());
  }

  resume(): void {
    this.graph?.context.resume().catch(() => {});
  }

  private checkElement(): void {
    this.locked ||= ignoresVolume(this.element) || (this.level < 0.99 && this.element.volume === 1);
    this.route();
  }

  private route(): void {
    const { input, element, level } = this;
    if (input?.active && this.locked && level < 1) {
      this.graph ??= this.openGraph(input);
      this.graph.gain.gain.value = level;
    } else this.closeGraph();
    const stream = this.graph?.output ?? input;
    if (this.output === stream) return;
    element.srcObject = this.output = stream;
    this.onChange();
  }

  private openGraph(input: MediaStream): GainGraph {
    const context = new AudioContext({ latencyHint: "interactive" });
    const [gain, destination] = [context.createGain(), context.createMediaStreamDestination()];
    context.createMediaStreamSource(input).connect(gain).connect(destination);
    context.onstatechange = this.onChange;
    const sink = Object.assign(new Audio(), { muted: true, srcObject: input });
    sink.play().catch(() => {});
    return { context, gain, output: destination.stream, sink };
  }

  private closeGraph(): void {
    if (!this.graph) return;
    this.graph.sink.srcObject = this.graph.context.onstatechange = null;
    this.graph.context.close().catch(() => {});
    this.graph = undefined;
  }
}
