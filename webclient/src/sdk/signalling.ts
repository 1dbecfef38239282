import { failures } from "./failures";
import { type Failure, type HostSignal, type PageSignal, parseMessage } from "./protocol";

const answerWithinMs = 10_000;

export interface SignallingHandlers {
  open(): void;
  message(message: HostSignal): void;
  lost(failure: Failure): void;
}

/** The WebSocket's address, beside the page so that a proxy's sub-path and port are kept. */
export function signalAddress(page: string | URL): string {
  return new URL("signal", page).href.replace(/^http/, "ws");
}

/** Opens the host's WebSocket, until `signal` aborts. Returns the function that sends on it. */
export function openSignalling(
  page: string | URL,
  handlers: SignallingHandlers,
  signal: AbortSignal,
): (message: PageSignal) => void {
  const socket = new WebSocket(signalAddress(page));
  const deadline = setTimeout(() => handlers.lost(failures.noAnswer), answerWithinMs);
  let answered = false;

  const receive = ({ data }: MessageEvent) => {
    answered = true;
    clearTimeout(deadline);
    const message = parseMessage<HostSignal>(data);
    if (message) handlers.message(message);
  };
  socket.addEventListener("open", handlers.open, { signal });
  socket.addEventListener("message", receive, { signal });
  socket.addEventListener("close", () => handlers.lost(answered ? failures.hostGone : failures.noAnswer), { signal });
  signal.addEventListener("abort", () => {
    clearTimeout(deadline);
    socket.close(1000);
  });

  return (message) => {
    if (socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify(message));
  };
}
