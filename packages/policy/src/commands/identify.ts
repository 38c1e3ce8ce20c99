import { posix } from "node:path";
import { quoted, type Refusal, refuse } from "../verdict.js";
import type { Context } from "./context.js";
import { resolveReadable } from "./path-arguments.js";
import { DENIED, UNLISTED_HINTS } from "./programs/denied.js";
import { PROGRAMS, SCRIPT_ARGUMENTS } from "./programs/index.js";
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
  const denied = DENIED.get(name);
  if (denied) return not(denied);
  if (deniedByOperator(program, context)) return not("is in commands.extra_denied_executables. Work without it");

  const rule = name === "git" ? {} : PROGRAMS.get(name);
  const identity: Identity = { ok: true, name, rule: rule ?? SCRIPT_ARGUMENTS };
  const extra = (context.rules.extra_allowed_executables ?? []).map((entry) =>
    posix.normalize(entry.replaceAll("\\", "/")),
  );
  const listed = (rule && !rule.optIn) || extra.some((entry) => !entry.includes("/") && programName(entry) === name);
  const spelled = program.replaceAll("\\", "/");
  const unlisted = () =>
    not(
      `is not an allowed program. ${unlistedHint(program, name)}; the operator can add it to commands.extra_allowed_executables`,
    );
  if (!spelled.includes("/") || SYSTEM_FOLDER.test(posix.dirname(spelled))) return listed ? identity : unlisted();
  if (/^(?:[a-z]:)?\//i.test(spelled) && extra.includes(posix.normalize(spelled))) return identity;

  const file = resolveReadable(program, context);
  if (!file.ok && file.code !== "outside_workspace") return file;
  if (file.ok && name !== "git") {
    if (extra.includes(file.path) || LAUNCHER.test(file.path)) return identity;
    if (TOOL_FOLDER.test(posix.dirname(file.path))) return listed ? identity : unlisted();
    const ownName = !rule && !UNLISTED_HINTS.has(name) && !/\s/.test(program);
    if (ownName && PROJECT_PROGRAM.test(file.path) && !context.paths.isDependency(file.path)) return identity;
  }
  return rule ? not(`is not the installed ${name}. Call it by its bare name`) : unlisted();
}

function unlistedHint(program: string, name: string): string {
  if (/\s/.test(program)) return "In an argv array, each word is an element of its own";
  if (/.@/.test(program)) return "Name an installed tool, without a version";
  return UNLISTED_HINTS.get(name) ?? "Use the project's test or build tool";
}
