import { commitsOnly } from "./operands.js";

/** What a git command was asked for, as far as it decides which paths the command can reach. */
export interface GitRequest {
  name: string;
  /** Without the pattern of `grep`. */
  operands: readonly { text: string; afterDashes: boolean }[];
  has(options: string): boolean;
}

/** A range, a sub-tree, or a path that could lie outside the repository, where `diff` compares plain folders. */
const REACHES_FURTHER = /\.\.|[:\\]|^\//;
const NEVER_A_REVISION = /^\.$|\/$/;
/** A name of a glob that git and a regular expression read alike. */
const PLAIN_NAME = /^(?:[\w .*?#~-]|\[!?[\w.]+-?\])+$/;

/**
 * Git matches every exclusion against every path of the index, which takes seconds in a large repository. These
 * arguments list all the paths that a command can reach, and fail if its operand is not one tree. There are none
 * for a command that reaches more of history: it opens only the folders that changed, so exclusions cost it little.
 */
export function listingArguments({ name, operands, has }: GitRequest): string[] | undefined {
  if (!["status", "diff", "grep", "ls-files"].includes(name) || has("--merge-base")) return undefined;
  if (operands.some(({ text }) => REACHES_FURTHER.test(text))) return undefined;
  const takesRevisions = name === "diff" || name === "grep";
  const revisions = operands.filter((arg) => takesRevisions && !arg.afterDashes && !NEVER_A_REVISION.test(arg.text));
  if (revisions.length > 1) return undefined;
  const usesHead = name === "status" || (name === "diff" && has("--cached --staged"));
  const tree = revisions[0]?.text ?? (usesHead ? "HEAD" : undefined);
  const untracked = name === "status" ? ["--others", "--exclude-standard"] : [];
  return [
    ...["ls-files", "-z", "--full-name", "--cached"],
    ...(has("-o --others --untracked --ignored") ? ["--others"] : untracked),
    ...(tree === undefined ? [] : [`--with-tree=${commitsOnly(tree)}`]),
    ":/",
  ];
}

/** Drops each glob that has a name which no file or folder in the listing could match. */
export function globsInUse(globs: readonly string[], listing: string): readonly string[] {
  // A warning from git may have cut a path in two.
  if (listing.includes("\n")) return globs;
  const plainNames = (glob: string) => glob.split("/").filter((name) => PLAIN_NAME.test(name) && /[^*?]/.test(name));
  const wanted = [...new Set(globs.flatMap(plainNames))];
  // One pass over the whole listing leaves little for the passes of single names.
  const present = [...new Set(listing.match(matcherOf(wanted)))].join("\0");
  const found = wanted.filter((name) => matcherOf([name]).test(present));
  return globs.filter((glob) => plainNames(glob).every((name) => found.includes(name)));
}

/** Finds such names among paths, less what a leading wildcard stands for. Git's `?` is a byte, so it counts as `*`. */
function matcherOf(names: readonly string[]): RegExp {
  const anything = "[^\\0/]*";
  const shapes = names.map((name) =>
    name.replaceAll(".", "\\.").replaceAll("[!", "[^\\0/").replace(/[*?]+/g, anything),
  );
  const endings = shapes.filter((shape) => shape.startsWith(anything)).map((shape) => shape.slice(anything.length));
  const wholes = shapes.filter((shape) => !shape.startsWith(anything));
  return new RegExp(`(?:${[`(?:^|[\\0/])(?:${wholes.join("|") || "(?!)"})`, ...endings].join("|")})(?![^\\0/])`, "gi");
}
