// Readings of what the event stream does not carry.
import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import { repeatWhileVisible } from "../../common/wait";
import { get } from "./http";

interface Reader {
  /** Reads the path now. A failure shows nothing, since the page already says so if passpad does not answer. */
  refresh: () => Promise<void>;
  /** Reads it again and again, until the function that it returns is called. */
  follow: (gapMs: number) => () => void;
}

/** Shows each reply from a path, unless a later reading has begun meanwhile. */
export function readerOf<Reply>(path: string, show: (reply: Reply) => void): Reader {
  let begun = 0;
  async function read(signal?: AbortSignal) {
    const mine = ++begun;
    const reply = await get<Reply>(path, signal);
    if (mine === begun) show(reply);
  }
  return { refresh: () => read().catch(() => {}), follow: (gapMs) => repeatWhileVisible(gapMs, read) };
}

/** The latest reply from a path, which is undefined at first, and a function that reads it again at once. */
export function usePolled<Reply>(path: string, gapMs: number): [Reply | undefined, () => Promise<void>] {
  const [reply, setReply] = useState<Reply>();
  const { refresh, follow } = useMemo(() => readerOf<Reply>(path, setReply), [path]);
  useLayoutEffect(() => follow(gapMs), [follow, gapMs]);
  return [reply, refresh];
}
