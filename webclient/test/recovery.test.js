import assert from "node:assert/strict";
import { test } from "node:test";
import { Connection } from "../src/sdk/connection/connection";
import { Identity } from "../src/sdk/connection/identity";
import { stopClock, tick } from "./clock";

function storage(text = null) {
  const open = () => ({ getItem: () => text, setItem: (_key, value) => (text = value) });
  return Object.assign(open, { copy: () => storage(text) });
}

const fire = (target, type, fields) => target.dispatchEvent(Object.assign(new Event(type), fields));

/** A connection on a simulated clock, whose sockets and peer connections the test plays the far end of. */
function setUp(t, tab = storage()) {
  stopClock(t);
  const [sockets, peers, states, probes, tracks] = [[], [], [], [], []];
  let lowMTU = false;
  class Pipe extends EventTarget {
    static OPEN = 1;
    sent = [];
    born = Date.now();
    send = (data) => this.sent.push(typeof data === "string" ? JSON.parse(data) : data);
    close = () => (this.closed = true);
    say = (message) => fire(this, "message", { data: JSON.stringify(message) });
  }
  globalThis.fetch = () => new Promise(() => probes.push(Date.now()));
  globalThis.WebSocket = class extends Pipe {
    place = sockets.push(this);
    constructor(url) {
      super();
      this.url = url;
    }
  };
  globalThis.RTCPeerConnection = class extends Pipe {
    place = peers.push(this);
    candidates = [];
    createDataChannel = (label) => (this[label] = new Pipe());
    setRemoteDescription = async ({ sdp }) => (this.offer = sdp);
    addIceCandidate = async ({ candidate }) => this.candidates.push(candidate);
    getStats = async () => new Map();
    createAnswer = () => new Promise(() => {});
  };
  const ignore = () => {};
  const connection = new Connection(
    { url: "http://127.0.0.1/", code: "C", name: "", identity: new Identity("room", tab, storage()) },
    {
      ...{ open: ignore, packet: ignore, message: ignore },
      track: ({ kind }) => tracks.push(kind),
      state: ({ state, reason }) => states.push(reason?.code ?? state),
      lowMTU: (now) => (lowMTU = now),
      ended: ({ code }) => states.push(`ended: ${code}`),
    },
  );
  t.after(() => connection.close());

  let echoed = 0;
  const rig = {
    ...{ connection, sockets, peers, states, probes, tracks },
    welcome() {
      const socket = Object.assign(sockets.at(-1), { readyState: 1 });
      fire(socket, "open");
      socket.say({ type: "welcome", protocol: 1, game: "g", token: "T" });
      return socket.sent[0];
    },
    offer: (generation, tcp) => sockets.at(-1).say({ type: "offer", generation, tcp, sdp: `offer ${generation}` }),
    isLowMTU: () => lowMTU,
    /** Delivers so many probes of one length. */
    probe(count, bytes) {
      for (let i = 0; i < count; i++) fire(peers.at(-1).probe, "message", { data: new ArrayBuffer(bytes) });
    },
    open() {
      for (const channel of [peers.at(-1).control, peers.at(-1).input]) {
        fire(Object.assign(channel, { readyState: "open" }), "open");
      }
    },
    /** Passes time, in which the peer is "silent", "well", or "deaf" to what the page sends. */
    run(ms, peer = "silent") {
      for (let at = 100; at <= ms; at += 100) {
        tick(100);
        if (peer === "well") echoed++;
        const data = new Uint8Array([0, 0, 0, 0, 0, 0, 6, echoed, 0]).buffer;
        if (peer !== "silent") fire(peers.at(-1).input, "message", { data });
      }
    },
    play() {
      rig.welcome();
      rig.offer(1);
      rig.open();
      rig.run(200, "well");
      return rig;
    },
  };
  return rig;
}

const gaps = (sockets) => sockets.slice(1).map(({ born }, i) => born - sockets[i].born);

test("a lost socket is retried ever more slowly, and the peer connection is kept", (t) => {
  const { sockets, peers, states, run, welcome } = setUp(t).play();
  const waits = Array.from({ length: 6 }, () => {
    const [count, began] = [sockets.length, Date.now()];
    fire(sockets.at(-1), "close");
    while (sockets.length === count) run(100, "well");
    return Date.now() - began;
  });
  assert.deepEqual(waits, [500, 1000, 2000, 4000, 8000, 8000]);
  const { keep, generation, token, attempt } = welcome();
  assert.deepEqual([keep, generation, token, attempt, peers.length, states], [true, 1, "T", 7, 1, ["connected"]]);
});

test("a socket lives while beats come, and is replaced after 30 s without", (t) => {
  const { sockets, run } = setUp(t).play();
  run(15_000, "well");
  sockets[0].say({ type: "beat" });
  run(29_900, "well");
  assert.deepEqual([sockets[0].closed, sockets[0].sent.at(-1)], [undefined, { type: "beat" }]);
  run(700, "well");
  assert.equal(sockets.length, 2);
});

test("2.5 s of silence brings a fresh socket each second, and then a new generation", (t) => {
  const { sockets, peers, states, run, welcome, offer, open } = setUp(t).play();
  run(2400);
  assert.equal(sockets.length, 1);
  run(14_500);
  assert.ok(sockets.length >= 14 && gaps(sockets.slice(1)).every((gap) => gap <= 1100), `${gaps(sockets)}`);
  assert.equal(welcome().keep, false);
  offer(2);
  open();
  assert.deepEqual(
    [peers[0].closed, states],
    [true, ["connected", "reconnecting", "host-gone", "reconnecting", "connected"]],
  );
});

test("dropouts of up to 2 s, one way or both, disturb nothing and are not reported", (t) => {
  const { sockets, peers, states, run } = setUp(t).play();
  for (let ms = 100; ms <= 2000; ms += 100) {
    for (const peer of ["silent", "deaf"]) {
      run(ms + 200, peer); // the next heartbeat is up to 200 ms away
      run(600, "deaf"); // the browser's SCTP waits to send again
      run(200, "well");
      sockets[0].say({ type: "beat" });
    }
  }
  const asked = sockets[0].sent.filter(({ type }) => type === "ready");
  assert.deepEqual([sockets.length, peers.length, asked, states], [1, 1, [], ["connected"]]);
});

test("input that is stuck after a longer outage is not waited for as long", (t) => {
  const { sockets, run } = setUp(t).play();
  run(2500);
  run(1500, "deaf");
  const [socket] = sockets.slice(-1);
  Object.assign(socket, { readyState: 1 }).say({ type: "welcome", protocol: 1, game: "g", token: "T" });
  run(100, "deaf");
  assert.deepEqual(socket.sent.at(-1), { type: "ready", generation: 2 });
});

test("a path with a low MTU is left for TCP, for that generation alone", (t) => {
  const { sockets, peers, run, offer, open, probe, isLowMTU } = setUp(t).play();
  probe(16, 32);
  assert.deepEqual(sockets[0].sent.at(-1), { type: "ready", generation: 2, tcp: true });
  offer(2, true);
  open();
  run(10_000, "well");
  fire(peers[1].input, "close");
  assert.deepEqual([sockets[0].sent.at(-1), isLowMTU()], [{ type: "ready", generation: 3 }, false]);
});

test("where TCP fails too, the page goes back, stays, and says why until the path recovers", (t) => {
  const { sockets, peers, states, run, offer, open, probe, isLowMTU } = setUp(t).play();
  probe(16, 32);
  offer(2, true);
  run(4000);
  assert.deepEqual(sockets[0].sent.at(-1), { type: "ready", generation: 3 });
  offer(3);
  open();
  probe(100, 32);
  run(20_000, "well");
  assert.deepEqual([isLowMTU(), peers.length, sockets[0].sent.at(-1).generation], [true, 3, 3]);
  probe(1, 1132);
  assert.deepEqual([isLowMTU(), states], [false, ["connected", "reconnecting", "connected"]]);
});

test("an outage during the try over TCP does not count against TCP", (t) => {
  const { sockets, run, welcome, offer, open, probe } = setUp(t).play();
  probe(16, 32);
  offer(2, true);
  run(8100);
  welcome();
  offer(3);
  open();
  probe(16, 32);
  assert.deepEqual(sockets[1].sent.at(-1), { type: "ready", generation: 4, tcp: true });
});

test("a long outage is probed without wearing out the browser's WebSockets", (t) => {
  const { sockets, probes, run } = setUp(t).play();
  run(120_000);
  assert.ok(sockets.length < 25 && probes.length > 20, `${sockets.length} sockets, ${probes.length} probes`);
});

test("an input channel that has stalled or closed is rebuilt over the same socket", (t) => {
  const { sockets, peers, run, offer, open } = setUp(t).play();
  run(3100, "deaf");
  assert.deepEqual(sockets[0].sent.at(-1), { type: "ready", generation: 2 });
  offer(2);
  open();
  fire(peers[1].input, "close");
  assert.deepEqual([sockets.length, sockets[0].sent.at(-1)], [1, { type: "ready", generation: 3 }]);
});

test("in any order, and repeated, signals leave the newest generation with its own candidates", async (t) => {
  const signals = [1, 2, 3].flatMap((generation) => [
    { type: "offer", generation, sdp: `offer ${generation}` },
    { type: "candidate", generation, candidate: `candidate ${generation}` },
  ]);
  let seed = 1;
  const random = () => (seed = (seed * 48271) % 2147483647);
  for (let round = 0; round < 200; round++) {
    const { sockets, peers, welcome } = setUp(t);
    welcome();
    const order = [...signals, ...signals.filter(() => random() % 2)].map((signal) => [random(), signal]);
    for (const [, signal] of order.sort(([a], [b]) => a - b)) sockets[0].say(signal);
    const alive = peers.filter(({ closed }) => !closed).map(({ offer, candidates }) => [offer, ...new Set(candidates)]);
    assert.deepEqual(alive, [["offer 3", "candidate 3"]]);
  }
});

test("a first connection that never opens ends with the cause", (t) => {
  const { states, run, welcome, offer } = setUp(t);
  welcome();
  offer(1);
  run(15_000);
  assert.deepEqual(states, ["ended: unreachable"]);
});

test("a hello for another game makes the page stale", (t) => {
  const { states, peers } = setUp(t).play();
  peers[0].control.say({ type: "hello", protocol: 1, game: "another" });
  assert.equal(states.at(-1), "ended: old-page");
});

test("a token follows a reload and a closed tab, but not a second tab or another link", () => {
  const [tab, browser] = [storage(), storage()];
  const first = new Identity("room", tab, browser);
  first.save("T");
  const second = new Identity("room", storage(), browser);
  assert.deepEqual([second.client, second.token], [first.client, undefined]);
  assert.equal(new Identity("other", tab.copy(), browser).token, undefined);
  assert.equal(new Identity("room", tab, browser).token, "T");
  first.saveForNextTab();
  const tokens = [1, 2].map(() => new Identity("room", storage("{"), browser).token);
  assert.deepEqual(tokens, ["T", undefined]);
});

test("a page that found its room by a code connects to the room's address from then on, even after a reload", (t) => {
  const tab = storage();
  const { sockets, play, run } = setUp(t, tab);
  sockets[0].say({ type: "room", address: "abc" });
  play();
  run(2500);
  assert.deepEqual([sockets[0].url, sockets[1].url], ["ws://127.0.0.1/signal", "ws://127.0.0.1/r/abc/signal"]);
  assert.equal(new Identity("room", tab.copy(), storage()).address, "abc");
  assert.equal(new Identity("another", tab.copy(), storage()).address, undefined);
});

test("a fresh socket that brings no offer is given up in its turn", (t) => {
  const { sockets, play, run, welcome } = setUp(t);
  play();
  run(2500);
  assert.equal(welcome().keep, false);
  run(3900);
  assert.equal(sockets.length, 2);
  run(200);
  assert.equal(sockets.length, 3);
});

test("a viewer keeps the socket alone, and gains and drops a peer connection without seeming to reconnect", (t) => {
  const { connection, sockets, peers, states, run, welcome, offer, open } = setUp(t);
  welcome();
  for (const generation of [1, 2]) {
    connection.supervisor.expectStream(false);
    connection.supervisor.dropUnused();
    run(20_000);
    sockets[0].say({ type: "beat" });
    assert.ok(peers.every(({ closed }) => closed));
    connection.supervisor.expectStream(true);
    assert.deepEqual(sockets[0].sent.at(-1), { type: "ready", generation });
    offer(generation);
    open();
    run(1000, "well");
    assert.equal(peers.at(-1).offer, `offer ${generation}`);
  }
  assert.deepEqual([states, sockets.length], [["connected"], 1]);
});

test("a viewer lets a lingering peer connection die, but reconnects the socket", (t) => {
  const { connection, sockets, peers, states, run, welcome } = setUp(t).play();
  connection.supervisor.expectStream(false);
  run(5000);
  assert.deepEqual([peers[0].closed, sockets.length, states], [true, 1, ["connected"]]);
  fire(sockets[0], "close");
  run(500);
  welcome();
  connection.supervisor.expectStream(false);
  assert.deepEqual(states, ["connected", "reconnecting", "connected"]);
});

test("the audio is handed over once, when ICE has found a path, and the video at once", (t) => {
  const { peers, tracks } = setUp(t);
  const reach = (iceConnectionState) =>
    fire(Object.assign(peers[0], { iceConnectionState }), "iceconnectionstatechange");
  for (const kind of ["audio", "video"]) fire(peers[0], "track", { track: { kind } });
  reach("checking");
  assert.deepEqual(tracks, ["video"]);
  for (const state of ["connected", "disconnected", "completed"]) reach(state);
  assert.deepEqual(tracks, ["video", "audio"]);
});
