import { randomInt } from "node:crypto";
import { createSocket } from "node:dgram";
import { once } from "node:events";
import { createServer } from "node:net";

/** The system hands out ports above these, to any socket that names none. */
const RANGE = [10_000, 20_000];

const listens = (socket) =>
  once(socket, "listening").then(
    () => true,
    () => false,
  );

/**
 * Other test files leave a port alone while its twin above the range is bound, which is until this process ends.
 * An abstract socket would do, but Debian 12's Node gives them all one name.
 */
const reserve = (port) =>
  listens(
    createServer()
      .listen(port + RANGE[1] - RANGE[0], "127.0.0.1")
      .unref(),
  );

async function isFree(port) {
  const sockets = [createServer().listen(port, "127.0.0.1"), createSocket("udp4").bind(port, "127.0.0.1")];
  const bound = await Promise.all(sockets.map(listens));
  await Promise.all(sockets.map((socket) => new Promise((done) => socket.close(done))));
  return bound.every(Boolean);
}

/** Ports of loopback that stay free for TCP and UDP, for a program that starts late or keeps its own across a restart. */
export async function freePorts(count) {
  const ports = [];
  while (ports.length < count) {
    const port = randomInt(...RANGE);
    if ((await reserve(port)) && (await isFree(port))) ports.push(port);
  }
  return ports;
}
