import { foldPath } from "./fold.js";
import { compileGlob } from "./glob.js";
import { PROTECTED_FILES, PROTECTED_FOLDERS, SECRET_FILES, SECRET_FOLDERS } from "./names.js";

/** What remains of a glob once its first name has been matched. */
function afterName(glob: string, name: string): string[] {
  const [first = "", ...rest] = glob.split("/");
  if (first === "**") return [glob, ...afterName(rest.join("/"), name)];
  return compileGlob(first)([name]) && rest.length > 0 ? [rest.join("/")] : [];
}

/** Globs that are anchored at a root, as they read from the folder `base` under it. */
export function globsBelow(globs: string[], base: string): string[] {
  const names = base === "" ? [] : foldPath(base).split("/");
  return names.reduce((left, name) => [...new Set(left.flatMap((glob) => afterName(glob, name)))], globs);
}

/** From inside `.github`, the rule for `.github/workflows` could no longer match. */
export function splitsRule(folder: string): boolean {
  const tail = `/${foldPath(folder)}`;
  return [...SECRET_FILES, ...SECRET_FOLDERS, ...PROTECTED_FILES, ...PROTECTED_FOLDERS].some((rule) =>
    [...rule.matchAll(/\//g)].some(({ index }) => tail.endsWith(`/${rule.slice(0, index)}`)),
  );
}
