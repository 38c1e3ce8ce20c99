import { reachable } from "./commands.js";

export const COMPILES = /\$[({]?(?:CC|CXX|LD|AR)\b|^\s*[@-]*(?:cc|gcc|g\+\+|clang|javac) /;
export const SOURCE_NAME = /(?<!\S)\S{1,300}\.(?:[och]|cc|cpp)(?!\S)/g;
const FIRST_TARGET = ".DEFAULT_GOAL";

/** The lines of each target and variable, without comments. */
export function makeEntries(text: string): Map<string, string[]> {
  const entries = new Map<string, string[]>();
  let current: string[] = [];
  for (const line of text.replace(/\\\r?\n/g, " ").split("\n")) {
    const head = /^(?![\t#])([^:=]+)(:?=|:)(.*)/.exec(line);
    if (head) current = (head[1] ?? "").split(/[\s?+]+/).filter(Boolean);
    if (head?.[2] === ":" && !line.startsWith(".") && !entries.has(FIRST_TARGET))
      entries.set(FIRST_TARGET, current.slice(0, 1));
    const body = head ? head[3] : line.startsWith("\t") ? line : undefined;
    if (body === undefined) continue;
    for (const name of current) {
      if (!entries.has(name)) entries.set(name, []);
      entries.get(name)?.push(body.replace(/(?:^|\s)#.*/, ""));
    }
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
    lines.flatMap((line) => (COMPILES.test(line) ? [] : line.replace(SOURCE_NAME, ""))).join(" ");
  return reachable(makeGoals(entries, commands), new Map([...entries].map(([name, lines]) => [name, stepsOf(lines)])));
}
