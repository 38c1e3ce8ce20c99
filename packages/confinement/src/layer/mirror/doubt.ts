import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { forEachPaced, ifReachable, isWithin, realPathOf, searchPathOf } from "@understudy/base";
import { isInstalled } from "./generated.js";
import type { Move } from "./move.js";
import type { MirrorSpec } from "./spec.js";
import { isFile, type Stamp, sizeOf } from "./stamp.js";
import type { MirrorParts, Wanted } from "./sync.js";

const MAX_SEARCHED_BYTES = 1024 * 1024;
/** These name a project's folder in passing, and no test takes a path from them. */
const ONLY_MENTIONS =
  /\.(?:md|mdx|rst|adoc|log|map)$|(?:^|\/)(?:\.(?:git(?:hub)?|idea|vscode|devcontainer|claude)\/|(?:[^/]*(?:docker|container)file|(?:docker-)?compose\.)[^/]*$)/i;
const REMEDY = 'commands.confinement "none" cannot close the original. Use a relative path, or another confinement.';

/** Why a command that could reach the original may have given the original's outcome, and not the layer's. */
export type FindDoubt = (wanted: Wanted, hasNamedOriginal: boolean) => Promise<string | undefined>;

export function createDoubtFinder({ spec, tree }: MirrorParts, move: Move): FindDoubt {
  /** The stamps at which files were found not to name the original. */
  const cleared = new Map<string, Stamp>();
  let linkedPrograms: string[] | undefined;

  /** The mirror's copies of generated files are relocated already, so this finds what could not be. */
  async function findNamingFile(): Promise<string | undefined> {
    let found: string | undefined;
    await forEachPaced(tree.snapshot.below(""), (path) => {
      const stamp = tree.snapshot.get(path) ?? "";
      if (found || !isFile(stamp) || cleared.get(path) === stamp) return;
      const isSearched = sizeOf(stamp) <= MAX_SEARCHED_BYTES && !isInstalled(path) && !ONLY_MENTIONS.test(path);
      const bytes = isSearched ? ifReachable(() => readFileSync(tree.locate(path))) : undefined;
      if (bytes && !bytes.includes(0) && move.bytes(bytes)) found = path;
      else cleared.set(path, stamp);
    });
    return found;
  }

  return async ({ patch, leftovers }, hasNamedOriginal) => {
    // Where the two agree, either gives the same outcome. A file that only the layer has is missed loudly.
    const differs =
      patch.size > 0 || [...leftovers.values()].some((left) => isFile(left.beneath) && !left.isOnlyTouched);
    if (!differs) return undefined;
    linkedPrograms ??= findLinkedPrograms(spec);
    const evidence = hasNamedOriginal ? "Its output" : (linkedPrograms[0] ?? (await findNamingFile()));
    return (
      evidence && `${evidence} names the project's own folder, so the command may have read the original. ${REMEDY}`
    );
  };
}

/** Programs on PATH that are links into the project, as `npm link` makes. */
function findLinkedPrograms({ env, top }: MirrorSpec): string[] {
  return searchPathOf(env)
    .filter((folder) => !isWithin(folder, top))
    .flatMap((folder) =>
      (ifReachable(() => readdirSync(folder, { withFileTypes: true })) ?? []).flatMap((entry) =>
        entry.isSymbolicLink() ? join(folder, entry.name) : [],
      ),
    )
    .filter((link) => isWithin(realPathOf(link) ?? link, top));
}
