// Stands in for sandbox-exec on Linux: bubblewrap enforces the profile's decisions on files and processes, and
// sockets.cjs those on Node's sockets.
const { spawnSync } = require("node:child_process");
const { lstatSync, readlinkSync } = require("node:fs");
const { readArguments } = require("./profile.cjs");

const args = process.argv.slice(2);
const { allows, paths, command } = readArguments(args);
const entryAt = (path) => lstatSync(path, { throwIfNoEntry: false });

const links = ["/bin", "/lib", "/lib64"].filter((path) => entryAt(path)?.isSymbolicLink());
const mounts = paths
  .filter(entryAt)
  .sort((a, b) => a.length - b.length)
  .flatMap((path) => {
    if (allows("file-write-data", { path })) return ["--bind", path, path];
    if (allows("file-read-data", { path })) return ["--ro-bind", path, path];
    return entryAt(path).isDirectory() ? ["--tmpfs", path] : ["--ro-bind", "/dev/null", path];
  });
const processes = allows("process-info-pidinfo", { target: "others" })
  ? ["--ro-bind", "/proc", "/proc"]
  : ["--unshare-pid", "--proc", "/proc"];

const { status } = spawnSync(
  process.env.STAND_IN_BWRAP,
  [
    ...["--dev", "/dev", "--ro-bind", __dirname, "/stand-in", ...processes, ...mounts],
    ...links.flatMap((path) => ["--symlink", readlinkSync(path), path]),
    ...["--setenv", "NODE_OPTIONS", "--require=/stand-in/sockets.cjs"],
    ...["--setenv", "STAND_IN_ARGUMENTS", JSON.stringify(args.slice(0, args.indexOf("--") + 1))],
    ...["--remount-ro", "/", "--", ...command],
  ],
  { stdio: "inherit" },
);
process.exit(status ?? 1);
