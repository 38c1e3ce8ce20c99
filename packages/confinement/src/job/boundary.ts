import { join } from "node:path";
import { isWithin, outermost, statOf } from "@understudy/base";
import type { Boundary, SharedFolder, View } from "../backends/boundary.js";
import type { Neighbours } from "./neighbours.js";
import type { LayersSpec } from "./spec.js";
import type { Surroundings } from "./surroundings.js";

export interface BoundaryParts extends Pick<Boundary, "top" | "cleanCopies" | "privateFolder"> {
  view: View;
  folders: Record<"home" | "temporary" | "buildCache", SharedFolder>;
  stateFolder: string;
  surroundings: Surroundings;
  neighbours: Neighbours;
  /** Real paths of the project's files that the command must not read. */
  secrets: readonly string[];
}

const isIn = (places: readonly string[], path: string) => places.some((place) => isWithin(path, place));

export function drawBoundary({ confinement, options }: LayersSpec, parts: BoundaryParts): Boundary {
  const { top, view, surroundings, neighbours, stateFolder } = parts;
  const { writable, granted } = surroundings;
  const lent = view.kind === "mirror" ? view.lent.map((path) => join(top, path)) : [];
  const gitData = confinement.mounts ? surroundings.outerGitData : [];
  const extra = neighbours.readable.filter((path) => !isIn(writable, path));
  const readable = [...outermost([...surroundings.readable, ...extra]), ...gitData];
  const hidden = [
    ...parts.secrets
      .filter((path) => isIn(lent, path))
      .map((path) => ({ path, isFolder: statOf(path)?.isDirectory() === true })),
    ...neighbours.hidden.filter(({ path }) => !isIn(granted, path)),
    // It holds other layers, and the caches that checks rely on.
    ...(confinement.mounts && isIn([...readable, ...writable], stateFolder)
      ? [{ path: stateFolder, isFolder: true }]
      : []),
  ];
  return {
    top,
    view,
    ...parts.folders,
    privateFolder: parts.privateFolder,
    stateFolder,
    readable,
    writable,
    downloads: [...surroundings.downloads, ...neighbours.downloads],
    hidden,
    cleanCopies: confinement.mounts ? parts.cleanCopies.filter(({ path }) => isIn([...lent, ...gitData], path)) : [],
    network: options.allow_network ? "open" : options.allow_loopback ? "loopback" : "closed",
    ports: options.allow_network ? [] : options.allow_ports,
  };
}
