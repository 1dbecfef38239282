// Two LiveKit nodes on one Redis. `make test-cluster` runs this; `make test` does not, since LiveKit is slow to build.
import assert from "node:assert/strict";
import { outliveTheSFU, stepUpAndBack, TINY, waitForProblem } from "./rig/audience.mjs";
import { startChromium } from "./rig/chromium.mjs";
import { startHost } from "./rig/host.mjs";
import { waitForMotion } from "./rig/pixels.mjs";
import { SCREEN, SOUND, scenario } from "./rig/scenario.mjs";
import { prepareLiveKit } from "./rig/sfu.mjs";

const NEEDS = ["livekit", "redis-server", "turnserver", ...SCREEN, ...SOUND];

scenario("a viewer on LiveKit sees, hears, plays and goes back with no black frame", NEEDS, async (scope) => {
  const sfu = await prepareLiveKit(scope);
  const page = await stepUpAndBack(scope, sfu);
  const { sdp, servers } = await page.evaluate(() => {
    const peer = window.peers.at(-1);
    return { sdp: peer.remoteDescription.sdp, servers: peer.getConfiguration().iceServers.flatMap(({ urls }) => urls) };
  });
  assert.match(sdp, /playout-delay/);
  for (const server of servers) assert.match(server, /^stun:127\.0\.0\.1:/);
  assert.ok(Math.min(...sfu.served) > 0, `the nodes took ${sfu.served} connections`);
});

scenario("LiveKit starts late and is killed: the viewer returns, and the player plays on", NEEDS, async (scope) => {
  await outliveTheSFU(scope, await prepareLiveKit(scope));
});

scenario("viewers watch through either node, and a player does not load LiveKit's library", NEEDS, async (scope) => {
  const sfu = await prepareLiveKit(scope);
  await sfu.start();
  const host = await startHost(scope, { flags: [...TINY, ...sfu.flags] });
  await host.waitFor({ event: "upload", live: true });
  const [browser, before] = [await startChromium(scope), [...sfu.served]];
  while (sfu.served.some((count, node) => count === before[node])) {
    await waitForMotion(await browser.join(host.links.viewer));
  }
  assert.equal(await (await browser.join(host.links.player)).evaluate(() => window.passpadLiveKit), undefined);
});

scenario("a wrong secret or address for LiveKit is named", NEEDS, async (scope) => {
  const sfu = await prepareLiveKit(scope);
  await sfu.start();
  for (const [mistake, words] of [
    [{ secret: "not the secret" }, /refused the token.*--livekit-secret/],
    [{ url: `${sfu.url}/elsewhere` }, /no WHIP at that address.*--livekit/],
  ]) {
    await waitForProblem(await startHost(scope, { flags: [...TINY, ...sfu.flagsWith(mistake)] }), words);
  }
});
