import { posix } from "node:path";

const PACKAGE_MANAGER = /\b(?:npm|pnpm|yarn|bun)\b/;
const INTERPRETER = /^(?:node|tsx|ts-node|bun|deno|python[\d.]*|ruby|php|perl|sh|bash)$/;
/** Options after which a file is checked, not run. */
const ONLY_CHECKS = /^(?:--check|-c|-l|-m|check|lint|fmt)$/;

export const usesPackageScripts = (commands: string) => PACKAGE_MANAGER.test(commands);

function wordsOf(commands: string): string[] {
  return commands.split(/[\s"';&|()@]+/).filter(Boolean);
}

/** The named entries that the commands start, directly or through each other. */
export function reachable(commands: string, entries: ReadonlyMap<string, string>): string[] {
  const found = new Map<string, string>();
  const queue = wordsOf(commands);
  for (const word of queue) {
    const family = word.endsWith("*")
      ? [...entries.keys()].filter((name) => name.startsWith(word.replace(/\*+$/, "")))
      : [];
    for (const name of [word, `pre${word}`, `post${word}`, ...family]) {
      const body = entries.get(name);
      if (body === undefined || found.has(name)) continue;
      found.set(name, `${name}: ${wordsOf(body).length > 0 ? body.trim().replace(/\s+/g, " ") : ""}`);
      for (const next of wordsOf(body.replace(/\$\{(\w+)\}/g, " $1 "))) queue.push(next);
    }
  }
  return [...found.values()].sort();
}

/** The files that the commands run as programs. */
export function scriptsRunBy(commands: string): string[] {
  return commands.split(/[\n;&|]+/).flatMap((command) => {
    const words = wordsOf(command.replace(/^\S+: /, ""));
    const start = words.findIndex((word) => INTERPRETER.test(posix.basename(word)));
    const rest = start < 0 ? words.slice(0, 1) : words.slice(start + 1);
    const script = rest.find((word) => ONLY_CHECKS.test(word) || (/[./]/.test(word) && !word.startsWith("-")));
    return script === undefined || ONLY_CHECKS.test(script) ? [] : [posix.normalize(script)];
  });
}

const CHECKING_NAME = /(?:^|[/_.-])(?:tests?|checks?|verify|validate|smoke|lint|ci|spec|e2e|grade)(?:$|[/_.-])/i;
/** A script or goal named for testing that does just one thing. */
const SOLE_TEST_COMMAND = /^test\S*: [^;&|\n]*$/gm;
const CHECKING_TEXT = /\bassert|\bexpect\(|\bFAIL|\bexit(?:Code = | |\()1\b/;

/** A check may also simply run the program that the job is to fix. */
export function isCheckingScript(path: string, text: string, commands: string): boolean {
  if (/(?:^|\/)(?:src|lib|bin|cmd)\//.test(path)) return false;
  const isWholeTest = scriptsRunBy(commands.match(SOLE_TEST_COMMAND)?.join("\n") ?? "").includes(path);
  return isWholeTest || CHECKING_NAME.test(path) || CHECKING_TEXT.test(text);
}
