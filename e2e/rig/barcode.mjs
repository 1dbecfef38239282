/** A page script that reads probe.c's barcode from every frame shown, and keeps what it sees in `window.glass`. */
export function watchBarcode() {
  const clock = () => Date.now();
  const seen = { frames: [], keys: [], unreadable: 0, peers: [] };
  window.glass = seen;
  const Peer = RTCPeerConnection;
  window.RTCPeerConnection = class extends Peer {
    constructor(...a) {
      super(...a);
      seen.peers.push(this);
    }
  };
  addEventListener("keydown", () => seen.keys.push(clock()), true);
  async function read(video, about) {
    const steps = window.stepsOf?.(about);
    const at = clock(),
      frame = new VideoFrame(video);
    const { x, y, width, height } = frame.visibleRect;
    const rect = { x, y: y + ((height >> 5) & ~1), width, height: 2 };
    const row = new Uint8Array(frame.allocationSize({ rect }));
    const step = /^(RGB|BGR)/.test(frame.format) ? 4 : 1;
    await frame.copyTo(row, { rect });
    frame.close();
    let code = 0;
    for (let i = 0; i < 32; i++) code = code * 2 + (row[Math.floor(((i + 0.5) * width) / 32) * step] > 128);
    const body = Math.floor(code / 64);
    if ((body + 11) % 61 !== code % 64) return void seen.unreadable++;
    const stamp = body >> 4;
    seen.frames.push({ at, stamp, presses: body & 15, height, lag: (at - stamp) % 2 ** 22, steps });
  }
  const hooked = new WeakSet();
  setInterval(() => {
    for (const video of document.querySelectorAll("video")) {
      if (hooked.has(video)) continue;
      hooked.add(video);
      const each = (_, about) => {
        video.requestVideoFrameCallback(each);
        read(video, about);
      };
      video.requestVideoFrameCallback(each);
    }
  }, 20);
}
