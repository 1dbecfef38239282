import assert from "node:assert/strict";
import { test } from "node:test";
import { uploadText } from "../src/console/logic/upload";
import { withSeparateStreams } from "../src/sdk/connection/sdp";
import { sfuErrors } from "../src/sdk/sfu/subscribe";
import { Viewer } from "../src/sdk/sfu/viewer";
import { serversIn } from "../src/sdk/sfu/whep";
import { stopClock, tick } from "./clock";

test("video and audio get a stream each", () => {
  const section = (kind, stream) =>
    `m=${kind} 9 RTP\r\na=ssrc:1 msid:${stream} t\r\na=msid:${stream} t\r\na=sendonly\r\n`;
  assert.equal(
    withSeparateStreams(`v=0\r\n${section("video", "one")}${section("audio", "one")}`),
    `v=0\r\n${section("video", "video")}${section("audio", "audio")}`,
  );
});

test("a Link header gives its ICE servers", () => {
  const header = String.raw`<stun:a:1>; rel="ice-server", </x>; rel="next", <turn:b?transport=tcp>; rel="ice-server"; username="u,1"; credential="p\"q"`;
  assert.deepEqual(serversIn(header), [
    { urls: "stun:a:1", username: undefined, credential: undefined },
    { urls: "turn:b?transport=tcp", username: "u,1", credential: 'p"q' },
  ]);
});

test("a viewer tries again after a refusal, a stream that never starts and one that stops", async (t) => {
  stopClock(t);
  const [lives, reported] = [[], []];
  let [packetsReceived, flows] = [0, false];
  const getStats = async () => new Map([[1, { type: "inbound-rtp", kind: "video", packetsReceived }]]);
  const subscribe = async (_sfu, { life, receive }) => {
    if (lives.push(life) === 1) throw new Error("refused");
    receive({ track: { kind: "video" }, getStats });
  };
  const trouble = (message) => reported.at(-1) !== message && reported.push(message);
  const viewer = new Viewer({ kind: "whep", url: "http://sfu/" }, subscribe, { track() {}, trouble });
  const run = async (seconds) => {
    for (let step = 0; step < 10 * seconds; step++) {
      await new Promise(setImmediate);
      if (flows) packetsReceived++;
      tick(100);
    }
  };
  await run(14);
  flows = true;
  await run(30);
  assert.equal(lives.length, 3);
  [flows, packetsReceived] = [false, 0];
  await run(6);
  assert.deepEqual(reported, ["refused", sfuErrors.noMedia, undefined, sfuErrors.lost]);
  viewer.close();
  await run(30);
  assert.ok(lives.length === 4 && lives.every(({ aborted }) => aborted));
});

test("a viewer follows a token to another room, and stays put for a renewed one", () => {
  const token = (room, exp) =>
    `head.${Buffer.from(JSON.stringify({ exp, video: { room } })).toString("base64url")}.mark`;
  const target = (room, exp) => ({ kind: "livekit", url: "ws://sfu", token: token(room, exp) });
  const attempts = [];
  const subscribe = async ({ token }, { life }) => attempts.push({ token, life });
  const viewer = new Viewer(target("old", 1), subscribe, { track() {}, trouble() {} });
  viewer.sfu = target("old", 2);
  viewer.sfu = target("new", 2);
  const seen = attempts.map(({ token, life }) => [token, life.aborted]);
  viewer.close();
  assert.deepEqual(seen, [
    [token("old", 1), true],
    [token("new", 2), false],
  ]);
});

test("the console words each state of the upload", () => {
  const states = [
    undefined,
    { live: false },
    { live: false, problem: "x" },
    { live: true, stream: { height: 720, fps: 60 } },
  ];
  assert.deepEqual(states.map(uploadText), [
    "",
    "Connecting to your streaming server…",
    "Your streaming server has no picture.",
    "Your streaming server has the picture: 720p, 60 fps.",
  ]);
});
