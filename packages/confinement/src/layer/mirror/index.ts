import { catchDiskErrors, type Failure, failure } from "@understudy/base";
import type { Storage } from "../storage.js";
import { dropWithFolders } from "./leftovers.js";
import { createMirror, type Mirror } from "./mirror.js";
import type { Leftovers } from "./overrides.js";
import type { MirrorSpec } from "./spec.js";

/** A job's layers share one kept copy of the project. It is claimed by the first command, and released with the last layer. */
export function openMirror(spec: MirrorSpec): Storage {
  const layers = new Set<Leftovers>();
  let mirror: Mirror | undefined;

  function storageOf(leftovers: Leftovers): Storage {
    layers.add(leftovers);
    return {
      prepare: async ({ patch, hidden, removedFolders = [] }, signal) =>
        refuseUnplainPath(spec) ??
        catchDiskErrors("Copying the project for a command", () => {
          mirror ??= createMirror(spec);
          const isKept = (path: string, leftover: unknown) => [...layers].some((each) => each.get(path) === leftover);
          return mirror.prepare({ patch, removedFolders, hidden: new Set(hidden), leftovers, isKept }, signal);
        }),
      async forget(paths) {
        mirror?.renew(paths.filter((path) => leftovers.has(path)));
        dropWithFolders(leftovers, paths);
      },
      branch() {
        for (const leftover of leftovers.values()) leftover.isShared = true;
        return storageOf(new Map(leftovers));
      },
      async close() {
        if (layers.delete(leftovers) && layers.size === 0) mirror?.close();
      },
    };
  }

  return storageOf(new Map());
}

/** Relocation puts the mirror's path where the project's stood, in scripts and first lines that do not quote it. */
function refuseUnplainPath({ mounts, mirrorsFolder, top }: MirrorSpec): Failure | undefined {
  if (mounts || process.platform === "win32") return undefined;
  const character = mirrorsFolder.match(/[\s"'`$&|;:<>()*?#\\]/g)?.find((each) => !top.includes(each));
  if (character === undefined) return undefined;
  return failure(
    "unusable_state_folder",
    `Commands would run under ${mirrorsFolder}, and the ${JSON.stringify(character)} in that path would break their scripts. Choose another state folder (DEEPSEEK_MCP_STATE_DIR, or stateDir in the library).`,
  );
}
