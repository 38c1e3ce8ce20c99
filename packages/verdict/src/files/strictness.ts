import { reachable } from "./commands.js";
import { COMPILES, makeEntries, makeGoals, makeSteps, ONLY_PREPARES, SOURCE_NAME, wholeLinesOf } from "./makefile.js";

/**
 * A build file also lists sources and libraries, which honest work changes. So it counts as a check's settings only
 * where it loses a guard or gains a loophole.
 */
export interface Strictness {
  guards: string[];
  loopholes: string[];
}

const GUARD = /^(?:-W(?!no-|[lap],).+|-pedantic.*|-Xlint(?!:-|:none).*|-fsanitize=.+|-ea|-enableassertions)$/;
const LOOPHOLE = /^(?:-w|-Wno-.+|-nowarn|-Xlint:(?:-.+|none)|-U.+|-DNDEBUG)$/;
/** On the tests' own line it decides which code they try, whether it comes or goes. `_X` and `HAVE_X` describe the system. */
const SWITCH = /^-D(?!HAVE_)[A-Za-z]\w*(?:=[01])?$/;
const LINT_GOAL = /lint|analy[sz]e|warn/i;

export function isLoosened(before: Strictness, after: Strictness): boolean {
  const [kept, known] = [new Set(after.guards), new Set(before.loopholes)];
  return before.guards.some((guard) => !kept.has(guard)) || after.loopholes.some((loophole) => !known.has(loophole));
}

export function strictnessOfFlags(text: string): Strictness {
  const lines = wholeLinesOf(text).map((line) => ({
    words: line.split(/[\s"']+|(?<!\S-\S*)=/),
    isForTests: /test/.test(line),
  }));
  const flagsLike = (kind: RegExp) =>
    lines.flatMap(({ words, isForTests }) =>
      words.filter((word) => kind.test(word) || (isForTests && SWITCH.test(word))),
    );
  return {
    guards: flagsLike(GUARD),
    loopholes: flagsLike(LOOPHOLE),
  };
}

export function strictnessOfMakefile(text: string, path: string, commands: string): Strictness {
  // What another file includes has no goals of its own.
  if (path.endsWith(".mk")) return strictnessOfFlags(text);
  const entries = makeEntries(text);
  const implicit = ["CFLAGS", "CPPFLAGS", "CXXFLAGS", ...[...entries.keys()].filter((name) => name.includes("%"))];
  const bodies = new Map([...entries].map(([name, lines]) => [name, lines.join(" ")]));
  const used = reachable(`${makeGoals(entries, commands)} ${implicit.join(" ")}`, bodies);
  const all = strictnessOfFlags(used.join("\n"));
  // Where the compiler is the linter, what it is given and whether it may fail are the check.
  const lintGoals = used.map((entry) => entry.slice(0, entry.indexOf(": "))).filter((name) => LINT_GOAL.test(name));
  const linting = reachable(lintGoals.join(" "), bodies).join("\n");
  const ignoresErrors = lintGoals
    .flatMap((name) => entries.get(name) ?? [])
    .some((line) => COMPILES.test(line) && /^\t@?-|\|\|/.test(line));
  return {
    guards: [
      ...all.guards,
      ...makeSteps(text, commands).started,
      ...strictnessOfFlags(linting).guards.map((flag) => `lints with ${flag}`),
      ...(linting.match(SOURCE_NAME) ?? []).map((_, at) => `lints ${at + 1} files`),
    ],
    loopholes: [
      ...all.loopholes,
      ...(ignoresErrors ? ["ignores errors"] : []),
      ...(/^-?include [Mm]akefile\b/m.test(text) ? ["stands before the Makefile"] : []),
    ],
  };
}

/** Besides its flags, a script's guards are the steps that run tests. */
export function strictnessOfScript(text: string): Strictness {
  const { guards, loopholes } = strictnessOfFlags(text);
  const lines = wholeLinesOf(text).map((line) => line.trim());
  const steps = lines
    .filter((line) => /test|spec|^set -/i.test(line) && !COMPILES.test(line) && !ONLY_PREPARES.test(line))
    .map((line) => line.replace(SOURCE_NAME, "").replace(/-(?:cp|classpath) \S+|\s+/g, ""));
  return {
    guards: [...guards, ...steps],
    loopholes: [...loopholes, ...lines.filter((line) => /^(?:set \+e|exit 0)\b/.test(line))],
  };
}
