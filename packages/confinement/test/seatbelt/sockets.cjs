// Loaded into each Node process under the stand-in. It refuses what the profile denies, in the words of macOS.
const net = require("node:net");
const { readArguments } = require("./profile.cjs");

const { allows } = readArguments(JSON.parse(process.env.STAND_IN_ARGUMENTS));

function guard(prototype, call, operation, defaultHost) {
  const original = prototype[call];
  prototype[call] = function (...args) {
    const [{ path, host = defaultHost, port }] = Array.isArray(args[0]) ? args[0] : net._normalizeArgs(args);
    if (allows(operation, path ? { path } : { host, port: Number(port) })) return original.apply(this, args);
    process.nextTick(() => this.emit("error", new Error(`${call} EPERM ${path ?? `${host}:${port}`}`)));
    return this;
  };
}

guard(net.Socket.prototype, "connect", "network-outbound", "localhost");
guard(net.Server.prototype, "listen", "network-bind", "::");
