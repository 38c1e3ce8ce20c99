import { readlinkSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { clearPath, entryAt, isWithin } from "@understudy/base";
import type { Boundary } from "../boundary.js";
import type { Mount } from "./mount.js";
import { usualFolders } from "./usual-folders.js";

const mount = (flag: string, source: string, at = source): Mount => ({ at, args: [flag, source, at] });
const fresh = (flag: string, at: string): Mount => ({ at, args: [flag, at] });

/** Builds the file system from an empty root, parents before children. At one path, the last one listed wins. */
export function planMounts(boundary: Boundary, canOverlay: boolean): Mount[] {
  const { top, view, home, temporary, buildCache } = boundary;
  const discardingWrites = (at: string): Mount =>
    canOverlay ? { at, args: ["--overlay-src", at, "--tmp-overlay", at] } : mount("--ro-bind", at);
  const project: Mount[] =
    view.kind === "overlay"
      ? [
          {
            at: top,
            args: [...view.sources.flatMap((path) => ["--overlay-src", path]), "--overlay", view.upper, view.work, top],
          },
        ]
      : [
          ...(view.readable ?? []).map((path) => mount("--ro-bind-try", path)),
          mount("--bind", view.folder, top),
          ...view.lent.map((name) => mount("--ro-bind-try", join(top, name))),
        ];

  // Git and dotenv loaders choke on /dev/null, but not on an empty file.
  const emptyFile = join(boundary.privateFolder, "empty");
  if (boundary.hidden.length > 0) writeFileSync(emptyFile, "");

  const mounts = [
    fresh("--proc", "/proc"),
    fresh("--dev", "/dev"),
    ...boundary.readable.map((path) =>
      isLinkIntoUsr(path) ? mount("--symlink", readlinkSync(path), path) : mount("--ro-bind-try", path),
    ),
    ...boundary.writable.map((path) => mount("--bind", path)),
    ...[home, temporary, buildCache].map(({ folder, shownAt }) => mount("--bind", folder, shownAt)),
    ...boundary.downloads.map(discardingWrites),
    ...project,
    ...boundary.cleanCopies.map(({ path, copy }) => mount("--ro-bind", copy, path)),
    ...boundary.hidden.map(({ path, isFolder }) =>
      isFolder ? fresh("--tmpfs", path) : mount("--ro-bind", emptyFile, path),
    ),
  ];
  const planned = [...new Map(mounts.map((each) => [each.at, each])).values()];
  for (const { at } of planned) clearWayTo(at, temporary.shownAt, temporary.folder);
  if (view.kind === "mirror") for (const name of view.lent) clearWayTo(join(top, name), top, view.folder);
  return [...planned, ...usualFolders(boundary, planned)].sort((a, b) => a.at.length - b.at.length);
}

/** Removes a link that an earlier command left on the way to a mount point, since bubblewrap would follow it. */
function clearWayTo(at: string, shownAt: string, folder: string): void {
  if (at === shownAt || !isWithin(at, shownAt)) return;
  let path = folder;
  for (const name of at.slice(shownAt.length + 1).split("/")) {
    path = join(path, name);
    if (entryAt(path)?.isSymbolicLink()) clearPath(path);
  }
}

/** Such as /bin on most systems. A link is far cheaper than a mount. */
const isLinkIntoUsr = (path: string): boolean =>
  entryAt(path)?.isSymbolicLink() === true && isWithin(resolve(dirname(path), readlinkSync(path)), "/usr");
