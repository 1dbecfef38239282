import { once } from "node:events";
import { get } from "node:http";
import { text } from "node:stream/consumers";

/** Reads a host's /metrics. The result gives one sample's value, by a pattern for its name and labels, or NaN. */
export async function scrape(host) {
  // With no agent, no idle connection stays behind to count among the host's goroutines and descriptors.
  const [reply] = await once(get(new URL("/metrics", host.ready.api), { agent: false }), "response");
  const samples = await text(reply);
  return (pattern) => Number(samples.match(new RegExp(`^${pattern} (\\S+)`, "m"))?.[1]);
}
