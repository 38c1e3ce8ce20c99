import { posix } from "node:path";
import { quoted, type Refusal, refuse } from "../verdict.js";
import { type Context, UNKNOWN } from "./context.js";
import { isInside, isScratch, resolveReadable } from "./path-arguments.js";
import { DENIED, DENIED_WHEN_CONFINED, UNLISTED_HINTS } from "./programs/denied.js";
import { PROGRAMS, SCRIPT_ARGUMENTS } from "./programs/index.js";
import { UTILITIES } from "./programs/utilities.js";
import type { Rule } from "./rule.js";

const SYSTEM_FOLDER = /^\/(?:usr\/(?:local\/)?|opt\/homebrew\/)?bin$/;
/** Where package managers put a project's own tools. */
const TOOL_FOLDER =
  /(?:^|\/)(?:node_modules\/\.bin|vendor\/bin|(?:\.?venv[\w.-]*|env|\.[tn]ox\/[^/]+)\/(?:bin|Scripts))$/;
/** Launchers that projects commit, judged by the rules of the tool that they start. */
const LAUNCHER =
  /(?:^|\/)(?:(?:mvnw|gradlew)(?:\.cmd|\.bat)?|bin\/(?:rails|rake|rspec|rubocop|bundle|phpunit|console))$/;
/** A project's own test or build script, or something that it built: no more powerful than a test. */
const PROJECT_PROGRAM =
  /(?:^|[/_.-])(?:(?:unit|run)?tests?|specs?|checks?|lint|build|verify|fmt|format|bench)(?:$|[/_.-])|^(?:target|out)\/|(?:^|\/)(?:configure|a\.out|main)$/i;

const TOOLCHAIN_VARIANT =
  /^(?:llvm-|\w+-(?:\w+-){1,3})?(g?cc|[gc]\+\+|clang|ar|as|ld|nm|objdump|objcopy|readelf|ranlib|size|strip|cov)(?:-[\d.]+)?$/;

type Identity = { ok: true; name: string; rule: Rule };

/** `Python3.12.exe` and `/usr/bin/python3` are both `python`. */
export function programName(program: string): string {
  const name = posix
    .basename(program.replaceAll("\\", "/"))
    .toLowerCase()
    .replace(/\.(?:exe|cmd|bat|com|ps1)$/, "");
  const unversioned = name.replace(/-?\d{1,2}(?:\.\d{1,2}){0,2}$/, "");
  return !PROGRAMS.has(name) && (PROGRAMS.has(unversioned) || DENIED.has(unversioned)) ? unversioned : name;
}

/** Whether a word that could be a project's script is the name of a program that we have a view on. */
export function isRecognised(word: string, context: Context): boolean {
  const name = programName(word);
  if (word.includes("/") && !word.includes("bin/")) return false;
  return (
    name === "git" ||
    [PROGRAMS, DENIED, UNLISTED_HINTS].some((table) => table.has(name)) ||
    deniedByOperator(word, context)
  );
}

export function deniedByOperator(program: string, { rules }: Context): boolean {
  const name = programName(program);
  return (rules.extra_denied_executables ?? []).some((entry) => programName(entry) === name);
}

export function identify(program: string, context: Context): Identity | Refusal {
  const name = programName(program);
  const not = (reason: string) => refuse("program_not_allowed", `${quoted(program)} ${reason}.`);
  const denied = (context.confined ? DENIED_WHEN_CONFINED : DENIED).get(name);
  if (denied) return not(denied);
  if (deniedByOperator(program, context)) return not("is in commands.extra_denied_executables. Work without it");

  const rule = name === "git" ? {} : (PROGRAMS.get(name) ?? (context.confined ? utilityRule(name) : undefined));
  const identity: Identity = { ok: true, name, rule: rule ?? SCRIPT_ARGUMENTS };
  const extra = (context.rules.extra_allowed_executables ?? []).map((entry) =>
    posix.normalize(entry.replaceAll("\\", "/")),
  );
  const listed =
    (rule && (context.confined || !rule.optIn)) ||
    extra.some((entry) => !entry.includes("/") && programName(entry) === name);
  const spelled = program.replaceAll("\\", "/");
  const unlisted = () =>
    not(
      `is not an allowed program. ${unlistedHint(program, name, context)}; the operator can add it to commands.extra_allowed_executables`,
    );
  if (!listed && !spelled.includes("/") && context.confined && context.isProjectTool?.(program, context.workdir)) {
    return identity;
  }
  if (!spelled.includes("/") || SYSTEM_FOLDER.test(posix.dirname(spelled))) return listed ? identity : unlisted();
  if (/^(?:[a-z]:)?\//i.test(spelled) && extra.includes(posix.normalize(spelled))) return identity;

  const file = resolveReadable(program, context);
  if (context.confined && file.ok && name !== "git") {
    const isOwn = isInside(file.path) || (isScratch(program, context) && !name.includes(UNKNOWN));
    return listed || isOwn ? identity : unlisted();
  }
  if (!file.ok && file.code !== "outside_workspace") return file;
  if (file.ok && name !== "git") {
    if (extra.includes(file.path) || LAUNCHER.test(file.path)) return identity;
    if (TOOL_FOLDER.test(posix.dirname(file.path))) return listed ? identity : unlisted();
    const ownName = !rule && !UNLISTED_HINTS.has(name) && !/\s/.test(program);
    if (ownName && PROJECT_PROGRAM.test(file.path) && !context.paths.isDependency(file.path)) return identity;
  }
  return rule ? not(`is not the installed ${name}. Call it by its bare name`) : unlisted();
}

/** `llvm-objdump-15` and `aarch64-linux-gnu-gcc` follow the rules of `objdump` and `gcc`. */
function utilityRule(name: string): Rule | undefined {
  const tool = TOOLCHAIN_VARIANT.exec(name)?.[1] ?? name;
  return UTILITIES.get(name) ?? PROGRAMS.get(tool) ?? UTILITIES.get(tool);
}

function unlistedHint(program: string, name: string, { confined }: Context): string {
  if (/\s/.test(program) && !program.includes("@")) return "In an argv array, each word is an element of its own";
  if (/.@/.test(program)) return "Name an installed tool, without a version";
  if (confined) return "If it is the project's own script, give its path, as in ./name. Otherwise work without it";
  return UNLISTED_HINTS.get(name) ?? "Use the project's test or build tool";
}
