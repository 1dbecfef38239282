// Readings of what the event stream does not carry.
import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import { repeatWhileVisible } from "../../common/wait";
import { get } from "./http";

/**
 * Returns a function that reads a path and shows the reply, unless a later reading has begun meanwhile.
 * A failure shows nothing, since the page already says so if passpad does not answer.
 */
export function readerOf<Reply>(path: string, show: (reply: Reply) => void): () => Promise<void> {
  let begun = 0;
  return async () => {
    const mine = ++begun;
    const reply = await get<Reply>(path).catch(() => undefined);
    if (reply !== undefined && mine === begun) show(reply);
  };
}

/** The latest reply from a path, which is undefined at first, and a function that reads it again at once. */
export function usePolled<Reply>(path: string, gapMs: number): [Reply | undefined, () => Promise<void>] {
  const [reply, setReply] = useState<Reply>();
  const refresh = useMemo(() => readerOf<Reply>(path, setReply), [path]);
  useLayoutEffect(() => repeatWhileVisible(gapMs, refresh), [refresh, gapMs]);
  return [reply, refresh];
}
