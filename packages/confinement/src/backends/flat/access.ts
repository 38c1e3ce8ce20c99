import { join } from "node:path";
import { isWithin, outermost, realPathOf } from "@understudy/base";
import type { Boundary } from "../boundary.js";

/** A boundary as lists of real paths, for a back end that mounts nothing. Each list outranks those above it. */
export interface Access {
  readable: string[];
  writable: string[];
  /** The project itself, and the state folder. */
  closed: string[];
  /** Readable, although they lie in what is closed. */
  lent: string[];
  /** The mirror and the layer's other folders. */
  own: string[];
  hidden: string[];
}

export function accessOf(boundary: Boundary): Access {
  const { top, view, home, temporary, buildCache, stateFolder } = boundary;
  if (view.kind !== "mirror") throw new Error("Only a back end that mounts can show an overlay.");
  const real = (paths: readonly string[]) => outermost(paths.flatMap((path) => realPathOf(path) ?? []));
  const closed = [top, stateFolder];
  const open = (paths: readonly string[]) => real(paths).filter((path) => !closed.some((each) => isWithin(path, each)));
  return {
    readable: open([...boundary.readable, ...boundary.downloads, ...(view.readable ?? [])]),
    writable: open(boundary.writable),
    closed,
    // A lent path that has become a link must not open what it leads to.
    lent: view.lent.map((path) => join(top, path)).filter((path) => realPathOf(path) === path),
    own: real([view.folder, home.folder, temporary.folder, buildCache.folder]),
    hidden: boundary.hidden.map(({ path }) => path),
  };
}

export function rightsAt(path: string, access: Access): "none" | "read" | "write" {
  const isIn = (places: readonly string[]) => places.some((place) => isWithin(path, place));
  if (isIn(access.hidden)) return "none";
  if (isIn(access.own)) return "write";
  if (isIn(access.lent)) return "read";
  if (isIn(access.closed)) return "none";
  if (isIn(access.writable)) return "write";
  return isIn(access.readable) ? "read" : "none";
}
