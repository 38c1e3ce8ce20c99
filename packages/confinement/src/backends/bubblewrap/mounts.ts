import { existsSync, lstatSync, mkdirSync, readlinkSync, writeFileSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { entryAt, foldersBetween, ifReachable, isWithin } from "@understudy/base";
import { PACKAGE_CACHES } from "../../toolchain/package-caches.js";
import type { Boundary } from "../confinement.js";

export interface Mount {
  /** The path inside the sandbox. */
  at: string;
  args: string[];
}

/** Where commands see a path of the host. */
export const shownPath = ({ root, origin }: Boundary, path: string): string =>
  origin && isWithin(path, root) ? origin.root + path.slice(root.length) : path;

/** Builds the file system from an empty root, parents before children. At one path, the last one listed wins. */
export function planMounts(boundary: Boundary, placeholders: readonly string[], canOverlay: boolean): Mount[] {
  const { root, scratch, origin } = boundary;
  const mount = (flag: string, source: string, target = source): Mount => {
    const at = shownPath(boundary, target);
    return { at, args: [flag, source, at] };
  };
  const fresh = (flag: string, at: string): Mount => ({ at, args: [flag, at] });
  const packages = (source: string, target = source): Mount[] => {
    const at = shownPath(boundary, target);
    if (canOverlay) return [{ at, args: ["--overlay-src", source, "--tmp-overlay", at] }];
    return [
      mount("--ro-bind", source, target),
      ...cacheFolders(source).map((name) => fresh("--tmpfs", join(at, name))),
    ];
  };

  // Git and dotenv loaders choke on /dev/null, but not on an empty file.
  const emptyFile = join(scratch.private, "empty-file");
  const emptyFolder = join(scratch.private, "empty-folder");
  if (boundary.hidden.length > 0 && !existsSync(emptyFile)) {
    mkdirSync(emptyFolder, { recursive: true });
    writeFileSync(emptyFile, "");
  }
  const hiddenPaths = boundary.hidden.map(({ path }) => path);
  const isHidden = new Set(hiddenPaths);

  const mounts = [
    fresh("--proc", "/proc"),
    fresh("--dev", "/dev"),
    fresh("--tmpfs", "/tmp"),
    ...boundary.readable.map((path) =>
      isLinkIntoUsr(path) ? mount("--symlink", readlinkSync(path), path) : mount("--ro-bind-try", path),
    ),
    ...[...boundary.writable, scratch.home, root].map((path) => mount("--bind", path)),
    // A mount point cannot be renamed, so nothing guarded can be carried to where its rule no longer applies.
    ...foldersBetween([root, ...boundary.writable], [...hiddenPaths, ...boundary.readOnly]).map((path) =>
      mount("--bind", path),
    ),
    ...[...boundary.readOnly, ...placeholders].flatMap((path) =>
      isHidden.has(path) ? [] : mount("--ro-bind-try", path),
    ),
    ...boundary.packages.flatMap((path) => packages(path)),
    ...(origin?.borrowed ?? []).flatMap((name) => packages(join(origin?.root ?? root, name), join(root, name))),
    ...(origin ? [mount("--ro-bind-try", join(origin.root, ".git"))] : []),
    ...boundary.cleanCopies.map(({ path, copy }) => mount("--ro-bind", copy, path)),
    ...boundary.hidden.map(({ path, isFolder }) => mount("--ro-bind", isFolder ? emptyFolder : emptyFile, path)),
  ];
  return [...new Map(mounts.map((each) => [each.at, each])).values()].sort((a, b) => a.at.length - b.at.length);
}

/** Such as /bin on most systems. A link is far cheaper than a mount. */
const isLinkIntoUsr = (path: string): boolean =>
  entryAt(path)?.isSymbolicLink() === true && isWithin(resolve(dirname(path), readlinkSync(path)), "/usr");

/** Without overlays, each cache needs a real folder to be mounted on. */
function cacheFolders(packages: string): string[] {
  if (basename(packages) !== "node_modules") return [];
  return PACKAGE_CACHES.filter((name) =>
    ifReachable(() => {
      mkdirSync(join(packages, name), { recursive: true });
      return lstatSync(join(packages, name)).isDirectory();
    }),
  );
}
