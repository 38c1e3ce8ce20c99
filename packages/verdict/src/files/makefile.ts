import { reachable } from "./commands.js";

export const COMPILES = /\$[({]?(?:CC|CXX|LD|AR|LINK|COMPILE)\b|^\s*[@-]*(?:cc|gcc|[cg]\+\+|clang(?:\+\+)?|javac) /;
export const SOURCE_NAME =
  /\$\(wildcard [^()]*\.(?:c|cc|cpp)\)|(?<![^\s"'(])[^\s"'(]{1,300}\.(?:[och]|cc|cpp)(?![^\s"')])/g;
export const ONLY_PREPARES = /^\s*[@-]*(?:echo|mkdir|rm) [^;&|>]*$/;
const FIRST_TARGET = ".DEFAULT_GOAL";

/** With continued lines joined and comments removed, as make and the shell both read them. */
export const wholeLinesOf = (text: string) =>
  text
    .replace(/\\\r?\n/g, " ")
    .split("\n")
    .map((line) => line.replace(/(?:^|\s)#.*/, ""));

/** The lines of each target and variable, without comments. */
export function makeEntries(text: string): Map<string, string[]> {
  const entries = new Map<string, string[]>();
  const withRecipe = new Set<string>();
  let current: string[] = [];
  let startsRecipe = false;
  for (const line of wholeLinesOf(text)) {
    const head = /^(?!\t)([^:=]+)(:?=|:)(.*)/.exec(line);
    if (head) current = (head[1] ?? "").split(/[\s?+]+/).filter(Boolean);
    if (head?.[2] === ":" && !line.startsWith(".") && !entries.has(FIRST_TARGET))
      entries.set(FIRST_TARGET, current.slice(0, 1));
    const body = head ? head[3] : line.startsWith("\t") ? line : undefined;
    if (body === undefined) continue;
    for (const name of current) {
      if (!entries.has(name)) entries.set(name, []);
      // Make runs only a target's last recipe.
      if (!head && startsRecipe && withRecipe.has(name)) entries.get(name)?.push("(replaced)");
      if (!head) withRecipe.add(name);
      entries.get(name)?.push(body);
    }
    startsRecipe = head !== null;
  }
  return entries;
}

/** The words from which make starts for these commands. */
export function makeGoals(entries: ReadonlyMap<string, readonly string[]>, commands: string): string {
  const byDefault = /\bmake(?: -\S+)*$/m.test(commands) ? entries.get(FIRST_TARGET)?.at(-1) : "";
  return `${commands} .IGNORE .ONESHELL .SHELLFLAGS SHELL MAKEFLAGS GNUMAKEFLAGS ${byDefault}`;
}

/** Recipes and variables that the goals lead to. What gets compiled, and how, is the project's own business. */
export function makeRecipes(text: string, commands: string): string[] {
  const entries = makeEntries(text);
  const stepsOf = (lines: readonly string[]) =>
    lines
      .flatMap((line) => (COMPILES.test(line) || ONLY_PREPARES.test(line) ? [] : line.replace(SOURCE_NAME, "")))
      .join(" ");
  return reachable(makeGoals(entries, commands), new Map([...entries].map(([name, lines]) => [name, stepsOf(lines)])));
}

/** Splits the recipes into the targets and programs that they start, which honest work adds to, and the rest. */
export function makeSteps(text: string, commands: string): { started: string[]; rest: string[] } {
  const entries = makeEntries(text);
  const isStarted = (word: string) => /^@?\.\/[\w/.-]+$/.test(word) || entries.has(word);
  const recipes = makeRecipes(text, commands).map((recipe) => {
    const [label = "", ...words] = recipe.split(" ").filter(Boolean);
    return { label, started: words.filter(isStarted), rest: words.filter((word) => !isStarted(word)) };
  });
  return {
    started: recipes.flatMap(({ label, started }) => started.map((word) => `${label} ${word}`)),
    // A special target acts by being there.
    rest: recipes.flatMap(({ label, rest }) =>
      rest.length > 0 || label.startsWith(".") ? [label, ...rest].join(" ") : [],
    ),
  };
}
