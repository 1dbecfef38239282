import { createSocket } from "node:dgram";
import { once } from "node:events";
import { createServer } from "node:net";

/** Ports that are free for both TCP and UDP on loopback, for a program that keeps its own across a restart. */
export async function freePorts(count) {
  const [ports, held] = [[], []];
  while (ports.length < count) {
    const [tcp, udp] = [createServer(), createSocket("udp4")];
    held.push(tcp, udp);
    await once(tcp.listen(0, "127.0.0.1"), "listening");
    const { port } = tcp.address();
    await once(udp.bind(port, "127.0.0.1"), "listening").then(
      () => ports.push(port),
      () => {},
    );
  }
  await Promise.all(held.map((socket) => new Promise((done) => socket.close(done))));
  return ports;
}
