// The parsers of what comes from a host, a server, a link, the keyboard or the browser's storage.
import assert from "node:assert/strict";
import { capIn, codeIn, plainCode, ticketIn } from "../src/common/link";
import { parseDuration } from "../src/console/logic/duration";
import { loadSettings } from "../src/player/settings";
import * as sdp from "../src/sdk/connection/sdp";
import { decodeHostPacket } from "../src/sdk/input/packets";
import { parseMessage } from "../src/sdk/protocol";
import { serversIn } from "../src/sdk/sfu/whep";
import { readLayout } from "../src/sdk/touch/layout";
import { fuzz } from "./fuzzer";

const header = "\x01\0\x07\0\0\0";
fuzz("HostPacket", [`${header}\x02abcdef`, `${header}\x03a`, `${header}\x07ab`], (text) => {
  const packet = decodeHostPacket(Buffer.from(text, "latin1"));
  if (packet) assert.equal(text.length, { rumble: 13, led: 8, receipt: 9 }[packet.type]);
});

fuzz("Message", ['{"type":"welcome","guest":"a"}', "null"], (text) => {
  const message = parseMessage(text);
  if (message !== undefined) assert.equal(typeof message.type, "string");
});

const description = [
  ...["m=video 9 RTP 96", "a=msid:a b", "a=fmtp:96 profile-level-id=42e01f", "a=rtpmap:117 ulpfec/90000"],
  ...["m=audio 9 RTP 111", "a=ssrc:1 cname:c", "a=rtpmap:111 opus/48000/2", "a=fmtp:111 stereo=0;minptime=10", ""],
].join("\r\n");
const offer = `${description.replace("42e01f", "42e034")}a=extmap:5 a#dependency-descriptor-rtp-header-extension\r\n`;
const twoLevels = description.replace("42e01f", "42e01f;profile-level-id=42e01f");
fuzz("Description", [description, offer, twoLevels], (text) => {
  for (const edit of Object.values(sdp)) {
    const once = edit(text, offer);
    assert.equal(edit(once, offer), once, edit.name);
    edit(description, text);
  }
});

fuzz("Link", [`http://a/#AB%2DCD/abcde01234.${"A".repeat(26)}/500000`, " abcd-efgh "], (text) => {
  assert.ok(Number.isSafeInteger(capIn(text)) && (capIn(text) === 0 || ticketIn(text)));
  assert.doesNotMatch(plainCode(codeIn(text)), /[-\sOIL]/);
});

fuzz("LinkHeader", ['<stun:a:1>; rel="ice-server", <turn:b>; username="u,1"; credential="p\\"q"'], (text) => {
  for (const { urls } of serversIn(text)) assert.match(urls, /^(stun|turn)s?:/);
});

fuzz("Duration", ["1 min 30 s", "1:30", "2,5 hours", "off"], (text) => {
  const seconds = parseDuration(text);
  assert.ok(seconds === undefined || seconds >= 0);
});

const saved = [
  { name: "Zoe", maxBitrate: 0, volume: 0.5, keyMap: { a: "KeyW", b: "KeyP" } },
  { padLayouts: [["pad", { lt: { kind: "axis", index: 2, rest: -1, full: 1 } }]] },
  { padLayouts: [[{ toString: 0 }, {}]] },
  { touchLayout: { "full portrait": { a: { spot: { side: "left", across: 9, up: 9, width: 20 }, opacity: 0.5 } } } },
  { touchLayout: { landscape: { face: { x: 1, y: 2, scale: 1 } } } },
].map((fields) => JSON.stringify({ version: 1, ...fields }));
fuzz("SavedSettings", saved, (text) => {
  const { keyMap = {}, volume = 0, touchLayout } = loadSettings(() => ({ getItem: () => text }));
  assert.equal(new Set(Object.values(keyMap)).size, Object.keys(keyMap).length);
  assert.ok(volume >= 0 && volume <= 1);
  assert.doesNotMatch(JSON.stringify(readLayout(touchLayout)), /null/); // which is how JSON writes NaN
});
