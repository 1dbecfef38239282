// A TLS reverse proxy, as a program. Its argument is JSON; it prints what becomes of each WebSocket.
import { readFileSync } from "node:fs";
import { request } from "node:http";
import { createServer } from "node:https";
import { connect } from "node:net";
import { pipeline } from "node:stream";

const { pem, port, upstream, prefix, rewrites, idleMs } = JSON.parse(process.argv[2]);
const isOurs = ({ url }) => url === prefix || url.startsWith(`${prefix}/`);

/** One that `rewrites` strips the prefix and replaces Host. */
function forwarded({ method, url, headers, socket }) {
  const host = rewrites ? `127.0.0.1:${upstream}` : headers.host;
  const path = rewrites ? url.slice(prefix.length) || "/" : url;
  return { method, path, headers: { ...headers, host, "x-forwarded-for": socket.remoteAddress } };
}

const server = createServer({ cert: readFileSync(pem), key: readFileSync(pem) }, (asked, reply) => {
  if (!isOurs(asked)) return reply.writeHead(404).end();
  const onward = request({ host: "127.0.0.1", port: upstream, agent: false, ...forwarded(asked) }, (answer) =>
    pipeline(answer, reply.writeHead(answer.statusCode, answer.headers), () => {}),
  );
  asked.pipe(onward.on("error", () => reply.destroy()));
});

server.on("upgrade", (asked, socket) => {
  if (!isOurs(asked)) return socket.destroy();
  const { path, headers } = forwarded(asked);
  const onward = connect(upstream, "127.0.0.1");
  const head = [`GET ${path} HTTP/1.1`, ...Object.entries(headers).map((pair) => pair.join(": "))];
  onward.write(`${head.join("\r\n")}\r\n\r\n`);
  onward.setTimeout(idleMs, () => {
    console.log("idle");
    socket.destroy();
  });
  console.log("open");
  pipeline(socket, onward, socket, () => console.log("closed"));
});

server.listen(port, "0.0.0.0");
