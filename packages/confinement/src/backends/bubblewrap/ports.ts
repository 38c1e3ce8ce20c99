import { once } from "node:events";
import { closeSync, mkdtempSync, openSync } from "node:fs";
import { connect, createServer, type Socket } from "node:net";
import { join } from "node:path";

const SOCKETS_AT = "/run/understudy/ports";

/** Runs in the sandbox: listens on each port of its private loopback, and relays to that port's Unix socket. */
const RELAY = `
const net = require("node:net");
const listen = (port, host) => new Promise((done) => net.createServer({ allowHalfOpen: true, noDelay: true }, (near) => {
  const far = net.connect({ path: "${SOCKETS_AT}/" + port, allowHalfOpen: true });
  for (const [from, to] of [[near, far], [far, near]]) from.on("error", () => to.destroy()).pipe(to);
}).on("error", done).listen(Number(port), host, done));
process.title = "port-relay";
Promise.all(PORTS.flatMap((port) => [listen(port, "127.0.0.1"), listen(port, "::1")])).then(() => console.log());
`;
const START_RELAY = '{ "$1" -e "$2" 5<&- & } | read -r ready && shift 2 && exec "$@"';

export interface PortForwarding {
  /** Bubblewrap's arguments. */
  args: string[];
  /** Goes before the command, in the sandbox. */
  argv: string[];
  close(): void;
}

/** Carries connections from the sandbox's own loopback to the same ports on this machine's. */
export async function forwardPorts(ports: readonly number[], privateFolder: string): Promise<PortForwarding> {
  const folder = mkdtempSync(join(privateFolder, "ports-"));
  // A socket's path may have only 108 bytes.
  const descriptor = openSync(folder, "r");
  const sockets = new Set<Socket>();
  const relay = (from: Socket, to: Socket) => {
    sockets.add(from);
    from.on("close", () => sockets.delete(from));
    from.on("error", () => to.destroy()).pipe(to);
  };
  const servers = [...new Set(ports)].map((port) =>
    createServer({ allowHalfOpen: true }, (near) => {
      const far = connect({ port, host: "localhost", autoSelectFamily: true, allowHalfOpen: true, noDelay: true });
      relay(near, far);
      relay(far, near);
    }).listen(`/proc/self/fd/${descriptor}/${port}`),
  );
  await Promise.all(servers.map((server) => once(server, "listening")));
  return {
    args: ["--ro-bind", folder, SOCKETS_AT],
    argv: ["/bin/sh", "-c", START_RELAY, "sh", process.execPath, RELAY.replace("PORTS", JSON.stringify(ports))],
    close() {
      for (const server of servers) server.close();
      for (const socket of sockets) socket.destroy();
      closeSync(descriptor);
    },
  };
}
