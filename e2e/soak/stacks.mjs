// Names the goroutines that have leaked. A Go program gives its stacks only as it dies of SIGQUIT, so those of the start
// come from a second host.
import { withScope } from "../rig/scope.mjs";
import { eventually } from "../rig/wait.mjs";

/** Ends a host, and returns its goroutines' stacks by the place that started them. */
export async function takeStacks(host) {
  await host.stop("SIGQUIT");
  const dump = await eventually(() => host.log().match(/^SIGQUIT.*^(rip|pc) /ms)[0]);
  const stacks = new Map();
  for (const stack of dump.split("\n\n")) {
    const [, creator, line] = stack.match(/^created by (?!runtime\.)(\S+).*\n\s+(\S+)/m) ?? [];
    const entry = stack.match(/^(\S+)\(.*\n.*\n(?:\S+\.(?:gowrap|Go\.func)\d.*\n.*\n)*runtime\.goexit/m)?.[1];
    const origin = `${entry}, from ${creator} at ${line}`;
    if (creator) stacks.set(origin, [...(stacks.get(origin) ?? []), stack]);
  }
  return stacks;
}

/** Ends `host`, and prints the goroutines that it has more of than the host from `startLike(scope)`. */
export async function printExtraGoroutines(host, startLike) {
  const end = await takeStacks(host);
  const start = await withScope(async (scope) => takeStacks(await startLike(scope))).catch((error) => {
    console.error(`soak: the second host failed, so every goroutine is listed: ${error.message}`);
    return new Map();
  });
  for (const [origin, stacks] of end) {
    const usual = start.get(origin)?.length ?? 0;
    if (stacks.length <= usual) continue;
    console.error(`soak: ${stacks.length} goroutines, where a new host has ${usual}: ${origin}\n${stacks.at(-1)}\n`);
  }
}
