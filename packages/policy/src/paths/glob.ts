import micromatch from "micromatch";

type NameTest = (name: string) => boolean;

/** A route folder such as `[id]` or `[[...slug]]`, which nobody means as a character class. */
const ROUTE_FOLDER = /^\[.*\]$/;

export function expandBraces(glob: string): string[] {
  return glob.includes("{") ? micromatch.braces(glob, { expand: true, keepQuotes: true }) : [glob];
}

export function hasWildcard(glob: string): boolean {
  return /[*?]/.test(glob);
}

/**
 * A test for a brace-free glob. It goes name by name, so that a name can also match as it is spelled
 * (`[id].tsx`, `(auth)`) and so that several `**` cannot make it backtrack.
 */
export function compileGlob(glob: string): (names: readonly string[]) => boolean {
  const steps = glob.split("/").map((part) => (part === "**" ? undefined : compileName(part)));
  return (names) => {
    let reached = [0];
    for (const step of steps) {
      const first = reached[0];
      if (first === undefined) return false;
      reached = step
        ? reached.filter((at) => at < names.length && step(names[at] ?? "")).map((at) => at + 1)
        : Array.from({ length: names.length - first + 1 }, (_, offset) => first + offset);
    }
    return reached.at(-1) === names.length;
  };
}

function compileName(part: string): NameTest {
  if (!hasWildcard(part) && (!part.includes("[") || ROUTE_FOLDER.test(part))) return (name) => name === part;
  const pattern = part
    .replace(/\*+/g, "*")
    .replace(/[()|"+@]/g, "\\$&")
    .replaceAll("[!", "[^");
  const matches = micromatch.matcher(pattern, { dot: true, nonegate: true, nobrace: true, noextglob: true });
  return (name) => name === part || matches(name);
}
