// A UDP relay between one browser and the host. SRTP leaves RTP headers clear, so it can tell sound from picture.
import { createSocket } from "node:dgram";
import { once } from "node:events";

const OPUS_PAYLOAD_TYPE = 111;

/** Runs in the page: the relay becomes the host's only candidate, and the host learns none of the browser's. */
function detour(port) {
  const { setRemoteDescription } = RTCPeerConnection.prototype;
  RTCPeerConnection.prototype.setRemoteDescription = function ({ type, sdp }) {
    const relayed = sdp.replace(/^a=candidate:.*/gm, `a=candidate:1 1 udp 1 127.0.0.1 ${port} typ host`);
    return setRemoteDescription.call(this, { type, sdp: relayed });
  };
  const { send } = WebSocket.prototype;
  WebSocket.prototype.send = function (text) {
    const message = JSON.parse(text);
    message.sdp &&= message.sdp.replace(/^a=candidate:.*\r\n/gm, "");
    if (message.type !== "candidate") send.call(this, JSON.stringify(message));
  };
}

function kindOf(packet) {
  const payloadType = packet[1] & 0x7f;
  const isRTCP = payloadType >= 64 && payloadType < 96;
  if (packet[0] >> 6 !== 2 || isRTCP) return "other";
  return payloadType === OPUS_PAYLOAD_TYPE ? "sound" : "picture";
}

/** Relays to the host at `url`, and holds each sound packet for a random time of up to `soundJitterMs`. */
export async function startRelay(scope, url, soundJitterMs = 0) {
  const hostPort = Number(new URL(url).port);
  const socket = createSocket({ type: "udp4", recvBufferSize: 4 << 20 }).bind(0, "127.0.0.1");
  await once(socket, "listening");
  const held = new Set();
  scope.defer(() => {
    for (const timer of held) clearTimeout(timer);
    socket.close();
  });

  let guest;
  const arrivals = new Map();
  const relay = {
    soundPackets: 0,
    /** For glass.mjs's --script. */
    script: `(${detour})(${socket.address().port})`,
    /** The capture times, in ms, of the frames that passed between two moments. */
    captureTimes([from, until]) {
      const stamps = [...arrivals].filter(([, at]) => at >= from && at < until).map(([stamp]) => stamp);
      return stamps.map((stamp) => ((stamp - stamps[0]) >>> 0) / 90);
    },
  };
  const toGuest = (packet) => socket.send(packet, guest.port, guest.address);
  socket.on("message", (packet, sender) => {
    if (sender.port !== hostPort) {
      guest = sender;
      return socket.send(packet, hostPort, "127.0.0.1");
    }
    const kind = kindOf(packet);
    if (kind === "picture" && !arrivals.has(packet.readUInt32BE(4))) arrivals.set(packet.readUInt32BE(4), Date.now());
    if (kind === "sound") relay.soundPackets++;
    if (kind !== "sound" || soundJitterMs === 0) return toGuest(packet);
    const timer = setTimeout(() => {
      held.delete(timer);
      toGuest(packet);
    }, Math.random() * soundJitterMs);
    held.add(timer);
  });
  return relay;
}
