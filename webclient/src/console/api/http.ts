import { currentToken, keepBookmarkKey, signInAgain } from "./token";

/** The host has refused a call. */
class ApiError extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

export const isSignedOut = (failure: unknown) => failure instanceof ApiError && failure.status === 401;

async function request(method: string, path: string, body?: unknown, signal?: AbortSignal): Promise<Response> {
  const headers = { Authorization: `Bearer ${currentToken()}` };
  const reply = await fetch(`api${path}`, { method, headers, body: JSON.stringify(body), signal });
  if (!reply.ok) throw new ApiError(reply.status, (await reply.json()).error);
  return reply;
}

export async function get<Reply>(path: string, signal?: AbortSignal): Promise<Reply> {
  return (await request("GET", path, undefined, signal)).json();
}

/** The token for which the bookmark's key was last asked for. */
let bookmarked = "";

/** Like `get`, but it signs in again if the host has restarted, and keeps what a bookmark needs for that. */
export async function getSignedIn<Reply>(path: string, signal: AbortSignal): Promise<Reply> {
  const reply = await get<Reply>(path, signal).catch(async (failure) => {
    if (isSignedOut(failure) && (await signInAgain(signal))) return get<Reply>(path, signal);
    throw failure;
  });
  if (bookmarked !== currentToken()) {
    bookmarked = currentToken();
    // A refusal leaves this page working, and only its bookmark not.
    await get<{ key: string }>("/bookmark").then(
      ({ key }) => keepBookmarkKey(key),
      () => {},
    );
  }
  return reply;
}

export async function getImage(path: string, signal?: AbortSignal): Promise<Blob> {
  return (await request("GET", path, undefined, signal)).blob();
}

/** Makes a call that changes something. If the change is in force but not on the disk, `unsaved` says why. */
export async function command<Reply>(
  method: string,
  path: string,
  body?: unknown,
): Promise<{ reply: Reply; unsaved?: string }> {
  const answer = await request(method, path, body);
  const cause = () => decodeURIComponent(answer.headers.get("Passpad-Unsaved") ?? "");
  return { reply: await answer.json(), unsaved: answer.status === 202 ? cause() : undefined };
}

export async function openStream(path: string, signal: AbortSignal) {
  return (await request("GET", path, undefined, signal)).body;
}

export function explain(failure: unknown): string {
  return failure instanceof ApiError ? failure.message : "passpad does not answer. Check that it is still running.";
}

/** Reads the event stream until it ends. EventSource cannot send the token. */
export async function readEvents(
  signal: AbortSignal,
  opened: () => void,
  receive: (event: { event: string }) => void,
): Promise<void> {
  const body = await openStream("/events?pads", signal);
  const reader = body?.pipeThrough(new TextDecoderStream()).getReader();
  opened();
  let partial = "";
  for (let chunk = await reader?.read(); chunk && !chunk.done; chunk = await reader?.read()) {
    const lines = (partial + chunk.value).split("\n");
    partial = lines.pop() ?? "";
    for (const line of lines) if (line.startsWith("data: ")) receive(JSON.parse(line.slice("data: ".length)));
  }
}
