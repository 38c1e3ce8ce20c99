import { DOTENV_VARIANTS, TEMPLATE_SUFFIXES } from "../../paths/names.js";
import type { PathPolicy } from "../../paths/policy.js";

const DOTENV_GLOBS = DOTENV_VARIANTS.map((variant) => `**/${variant}`);
const DOTENV_START = "**/.env[._-]";

/**
 * Globs that keep secret files out of git's output. They match at any depth, since the workspace may be only a
 * part of the repository. With `rerooted`, git is comparing subfolders, so paths may have lost their first names.
 */
export function excludedGlobs(paths: PathPolicy, rerooted: boolean): string[] {
  const others = paths.secretGlobs.filter((glob) => !DOTENV_GLOBS.includes(glob));
  const dotenv = others.length < paths.secretGlobs.length ? dotenvExceptTemplates() : [];
  const tails = others.flatMap((glob) => {
    const names = glob.replace(/^\*\*\//, "").split("/");
    const starts = rerooted ? names.map((_, at) => at) : [0];
    return starts.map((at) => names.slice(at).join("/")).filter((tail, at) => at === 0 || tail !== "**");
  });
  // Like the path policy, take brackets both as a class and as they are spelled.
  const spellings = tails.flatMap((tail) => [tail, tail.replaceAll("[", "\\[")]).map((tail) => `**/${tail}`);
  return [...new Set([...dotenv, ...spellings])];
}

export const asExclusion = (glob: string): string => `:(exclude,top,glob,icase)${glob}`;

/** Git cannot take an exclusion back, so "does not end in a template suffix" is spelled out, letter by letter. */
function dotenvExceptTemplates(ending = ""): string[] {
  if (TEMPLATE_SUFFIXES.includes(ending)) return [];
  const longer = TEMPLATE_SUFFIXES.filter((suffix) => suffix.endsWith(ending));
  const letters = [...new Set(longer.map((suffix) => suffix.charAt(suffix.length - ending.length - 1)))];
  return [
    `${DOTENV_START}${ending}`,
    `${DOTENV_START}*[!${letters.join("")}]${ending}`,
    ...letters.flatMap((letter) => dotenvExceptTemplates(letter + ending)),
  ];
}
