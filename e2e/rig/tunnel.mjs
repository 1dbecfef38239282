// The two ends of an outbound tunnel, as a program: `edge LINE_PORT PORT` on a server, and
// `agent SERVER LINE_PORT PORT` at home. The server's PORT on loopback then leads to the home's.
import { connect, createServer } from "node:net";
import { pipeline } from "node:stream";

const splice = (a, b) => pipeline(a, b, a, () => {});

function edge(linePort, port) {
  const [lines, callers] = [[], []];
  const queueIn = (queue) => (socket) => {
    queue.push(socket.on("error", () => {}));
    if (lines.length > 0 && callers.length > 0) splice(lines.shift(), callers.shift());
  };
  createServer(queueIn(callers)).listen(port, "127.0.0.1");
  createServer(queueIn(lines)).listen(linePort, "0.0.0.0");
}

/** Keeps a spare line open, and dials the next when that is taken. */
function agent(server, linePort, port) {
  const line = connect(linePort, server).once("data", (first) => {
    const local = connect(port, "127.0.0.1");
    local.write(first);
    splice(line, local);
    agent(server, linePort, port);
  });
}

const [end, ...args] = process.argv.slice(2);
if (end === "agent") agent(...args);
else edge(...args);
