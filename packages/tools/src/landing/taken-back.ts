const TAKE_BACK_CAUSES = {
  check: "written by a check",
  verify_mode: "verify mode changes nothing",
  cancelled: "the command was cancelled",
  out_of_scope: "outside the scope",
  protected: "protected, secret or installed",
  overtaken: "someone else changed it meanwhile, and theirs stays",
  unwritable: "read-only, hard-linked or unreadable",
  too_large: "over tools.max_write_bytes",
  too_many: "too much at once",
  link: "a link to what may not be written",
  masked: "holds the placeholder of a secret",
  half_a_move: "moved to where it may not be written",
  failed: "it could not be saved",
} as const;

/** A change that a command made on its layer and that is in neither the layer nor the tree any more. */
export interface TakenBack {
  path: string;
  cause: keyof typeof TAKE_BACK_CAUSES;
}

const MAX_NAMED = 5;

/** A few paths for each cause, and how many more. */
export function describeTakenBack(takenBack: readonly TakenBack[]): string {
  const causes = [...new Set(takenBack.map(({ cause }) => cause))];
  return causes
    .map((cause) => {
      const paths = [...new Set(takenBack.filter((each) => each.cause === cause).map(({ path }) => path))].sort();
      return `${nameSome(paths)} (${TAKE_BACK_CAUSES[cause]})`;
    })
    .join("; ");
}

export const nameSome = (paths: readonly string[]): string =>
  paths.slice(0, MAX_NAMED).join(", ") + (paths.length > MAX_NAMED ? ` and ${paths.length - MAX_NAMED} more` : "");
