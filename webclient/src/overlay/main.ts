import { sleep } from "../common/wait";
import { type OverlayState, overlayView } from "./view";

const pollMs = 500;
const patienceMs = 3000;
/** A host that restarts within this leaves no mark on the stream. */
const lingerMs = 10_000;

async function read(): Promise<OverlayState> {
  const attempt = new AbortController();
  setTimeout(() => attempt.abort(), patienceMs);
  const headers = { Authorization: `Bearer ${location.hash.slice(1)}` };
  const reply = await fetch("overlay/state", { headers, signal: attempt.signal });
  if (!reply.ok) throw new Error((await reply.json()).error);
  return reply.json();
}

/** An audience sees this page, so a fault only ever makes it fade. */
async function follow(): Promise<never> {
  const view = overlayView();
  document.body.append(view.element);
  let heard = Number.NEGATIVE_INFINITY;
  for (;;) {
    try {
      view.update(await read());
      heard = performance.now();
    } catch (cause) {
      console.warn(cause);
    }
    view.element.classList.toggle("live", performance.now() - heard < lingerMs);
    await sleep(pollMs);
  }
}

follow();
