import type { Boundary } from "../confinement.js";

/**
 * Landstrip can only refuse a secret file, where bubblewrap shows an empty one, and Vite gives up on a `.env` that
 * exists but cannot be read.
 */
const emptySecrets = (paths: readonly string[]) => `
const fs = require("node:fs");
const hidden = new Set(${JSON.stringify(paths)});
const isHidden = (file) => typeof file === "string" && hidden.has(require("node:path").resolve(file));
for (const [owner, name] of [[fs, "readFileSync"], [fs, "readFile"], [fs.promises, "readFile"]]) {
  const read = owner[name];
  owner[name] = (file, ...rest) => read(isHidden(file) ? require("node:os").devNull : file, ...rest);
}
`;

/** `listen(0)` means every interface, which stays closed. Passing a host to `listen` would make it asynchronous. */
const LISTEN_ON_LOOPBACK = `
const { prototype } = require("node:net").Server;
const listen = prototype._listen2;
prototype._listen2 = function (address, port, family, backlog, fd, ...rest) {
  const isEverywhere = !address && port >= 0 && typeof fd !== "number";
  return listen.call(this, isEverywhere ? "127.0.0.1" : address, port, family, backlog, fd, ...rest);
};
`;

/** Code that spares Node programs two needless failures. It enforces nothing: without it, landstrip refuses both. */
export const nodePreload = ({ hidden, network }: Boundary): string =>
  (hidden.length > 0 ? emptySecrets(hidden.map(({ path }) => path)) : "") +
  (network === "loopback" ? LISTEN_ON_LOOPBACK : "");
