// Which codec a page gets, and scripts that make a browser worse at some. Pages need their connections in `window.peers`.
import assert from "node:assert/strict";
import { offerWithout } from "./offer.mjs";
import { eventually } from "./wait.mjs";

/** A page script. The browser takes H.264 only as Constrained Baseline. */
export const BASELINE_ONLY = offerWithout(["4d00", "640c", "6400"]);

/** The codec that the browser is decoding, by the protocol's name for it, and its count of decoded frames. */
export async function decoding(page) {
  const { mimeType, sdpFmtpLine, frames } = await page.evaluate(async () => {
    const report = await window.peers.at(-1).getStats();
    const inbound = [...report.values()].find(({ type, kind }) => type === "inbound-rtp" && kind === "video");
    return { ...report.get(inbound?.codecId), frames: inbound?.framesDecoded };
  });
  const family = mimeType?.replace("video/", "").toLowerCase();
  return { codec: family === "h264" && !/profile-level-id=42/.test(sdpFmtpLine) ? "h264-main" : family, frames };
}

/** Waits until the browser has decoded so many more frames, with this codec before and after. */
export async function waitForCodec(page, codec, frames = 3) {
  const reach = (least) =>
    eventually(async () => {
      const now = await decoding(page);
      assert.equal(now.codec, codec);
      assert.ok(now.frames >= least, `${codec} has stopped at frame ${now.frames}`);
      return now.frames;
    });
  await reach((await reach(1)) + frames);
}

function spoilFrames() {
  window.RTCPeerConnection = class extends RTCPeerConnection {
    constructor(configuration) {
      super({ ...configuration, encodedInsertableStreams: true });
      this.addEventListener("track", ({ receiver, track }) => {
        let height;
        function transform(frame, next) {
          const about = frame.getMetadata();
          height = about.height || height;
          if (track.kind === "video" && !window.decodes({ ...about, height })) frame.data = new ArrayBuffer(16);
          next.enqueue(frame);
        }
        const { readable, writable } = receiver.createEncodedStreams();
        readable.pipeThrough(new TransformStream({ transform })).pipeTo(writable);
      });
    }
  };
}

/**
 * A script for Chromium, which spoils each frame on its way to the real decoder unless `decodes({ mimeType, height })`.
 * The page's `window.decodes` may be replaced later.
 */
export const decodingOnly = (decodes) => `window.decodes = ${decodes}; (${spoilFrames})();`;

/** Runs in the page. `reportFailed(codecs)` then repeats the page's last word on its decoders, with these as failed. */
function offerReportFailed() {
  const { send } = RTCDataChannel.prototype;
  RTCDataChannel.prototype.send = function (data) {
    const { type, decoders } = this.label === "control" ? JSON.parse(data) : {};
    if (decoders) {
      window.reportFailed = (failed) => send.call(this, JSON.stringify({ type, decoders: { ...decoders, failed } }));
    }
    send.call(this, data);
  };
}
export const REPORT_FAILED = `(${offerReportFailed})();`;
