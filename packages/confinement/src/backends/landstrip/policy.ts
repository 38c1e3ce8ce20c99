import { basename, dirname, join, sep } from "node:path";
import { ancestorsOf, entryAt, foldersBetween, isWithin, namesIn } from "@understudy/base";
import { PACKAGE_CACHES } from "../../toolchain/package-caches.js";
import type { Boundary } from "../confinement.js";

const DEVICES = ["/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom"];
/** Facts about the machine that runtimes ask for. Nothing here belongs to a process. */
const MACHINE_FACTS = [
  ...["cpuinfo", "meminfo", "stat", "loadavg", "uptime", "version", "filesystems", "cgroups"].map((n) => `/proc/${n}`),
  ...["/proc/sys/vm", "/proc/sys/kernel", "/sys/devices/system/cpu", "/sys/fs/cgroup", "/sys/kernel/mm"],
];

/** Landstrip reads every path as a glob. */
const literal = (path: string): string => path.replace(/[[*?]/g, "[$&]");

/** A plain path stands for all that it holds, a glob only for what it matches. */
const onlyItself = (path: string): string => {
  const name = basename(path);
  const escaped = literal(name);
  return literal(dirname(path)) + sep + (escaped === name ? name.replace(/[^\]^!\\-]/u, "[$&]") : escaped);
};

const withContents = (glob: string): string[] => [glob, `${glob}/**`];

/** A path that needs escaping becomes a glob, and so must name its contents itself. */
const tree = (path: string): string[] => (literal(path) === path ? [path] : withContents(literal(path)));

const anyCase = (name: string): string => name.replace(/[a-z]/g, (letter) => `[${letter}${letter.toUpperCase()}]`);

export function landstripPolicy(boundary: Boundary, helpers: string) {
  const { root, scratch, network } = boundary;
  const hidden = [...boundary.hidden, ...boundary.cleanCopies].map(({ path }) => path);
  const ownPackages = boundary.packages.filter((path) => isWithin(path, root));
  const outerCaches = boundary.packages
    .filter((path) => !isWithin(path, root) && basename(path) === "node_modules")
    .flatMap((path) => PACKAGE_CACHES.map((name) => join(path, name)))
    // Landstrip would open whatever a link leads to, and an earlier command may have made it.
    .filter((path) => !entryAt(path)?.isSymbolicLink());
  const writable = [root, scratch.home, ...boundary.writable, ...outerCaches, ...DEVICES];
  const readable = [...writable, ...boundary.readable, ...boundary.packages, helpers, ...MACHINE_FACTS];
  const guarded = [...hidden, ...boundary.readOnly];
  return {
    filesystem: {
      denyRead: [ancestorsOf(root).at(-1) ?? root, ...hidden.map(literal)],
      allowRead: readable.map(literal),
      allowWrite: writable.map(literal),
      denyWrite: [
        // Without this a secret could be linked or moved to a name that is readable, and so could its folder.
        ...guarded.flatMap(tree),
        ...foldersBetween([root, ...boundary.writable], [...guarded, ...ownPackages]).map(onlyItself),
        ...ownPackages.flatMap(installedParts),
        ...boundary.reservedNames.flatMap((name) => withContents(`${literal(root)}/**/${anyCase(name)}`)),
      ],
    },
    network: {
      allowNetwork: network === "open",
      ...(process.platform === "win32"
        ? {}
        : { allowLocalBinding: network === "loopback", allowUnixSockets: [scratch.home] }),
    },
    windows: { allowLoopback: network === "loopback" },
  };
}

/** All of a dependency folder but its caches. */
function installedParts(folder: string): string[] {
  if (basename(folder) !== "node_modules") return tree(folder);
  // A glob alone lets a file be reopened for writing through /proc. A link would stand for what it leads to.
  const present = namesIn(folder).filter(
    (name) => !PACKAGE_CACHES.includes(name) && !entryAt(join(folder, name))?.isSymbolicLink(),
  );
  return [
    onlyItself(folder),
    ...withContents(`${literal(folder)}/[0-9A-Za-z@_]*`),
    ...[...new Set([".bin", ...present])].flatMap((name) => tree(join(folder, name))),
  ];
}
