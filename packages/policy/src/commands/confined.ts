import { posix } from "node:path";
import { parse } from "unbash";
import { refuse } from "../verdict.js";
import type { CommandSpec, CommandVerdict } from "./allowed.js";
import type { Context } from "./context.js";
import { allow, countProblem, judgeDirect } from "./direct.js";
import { STAND_IN_VARIABLE, standInScript } from "./git/stand-in.js";
import { programName } from "./identify.js";
import { enterFolders, isInside } from "./path-arguments.js";
import { BUILTINS } from "./programs/utilities.js";
import { shellQuote } from "./quote.js";
import { failFast } from "./shell/fail-fast.js";
import { readPlain } from "./shell/plain.js";
import type { Scope, Shell } from "./shell/scope.js";
import { judgeScript } from "./shell/script.js";
import { WRAPPERS } from "./shell/wrappers.js";

/** Linux takes no longer argument. */
const MAX_SCRIPT_BYTES = 131_071;
const MAX_TOOL_FOLDERS = 32;

/** Ordinary shell, with each simple command judged. One plain command is still started directly. */
export function judgeConfined(spec: CommandSpec, shell: Shell, isCheck: boolean, context: Context): CommandVerdict {
  const { command } = spec;
  const refusal =
    (typeof command === "string" ? undefined : countProblem(command)) ?? enterFolders([spec.workdir || "."], context);
  if (refusal) return refusal;
  const source = typeof command === "string" ? command.replaceAll("\r\n", "\n") : asScript(command);
  const needs: Scope["needs"] = { gitCalls: 0, toolFolders: new Set() };
  const judged = judgeScript(source, {
    context: { ...context },
    shell,
    isCheck,
    functions: new Set(),
    edits: [],
    needs,
    placeholders: [],
    judgeNested: judgeScript,
  });
  if (typeof judged !== "string") return judged;

  const plain = readPlain(parse(source), source);
  if (!("syntax" in plain) && !plain.hasPatterns) {
    const { words, folders } = plain;
    const [program = ""] = words;
    const start = { ...context };
    const isDirect =
      !BUILTINS.has(program) && !folders.includes("-") && !enterFolders(folders, start) && isInside(start.workdir);
    if (isDirect && (programName(program) === "git" || !program)) return judgeDirect(words, start);
    // A wrapper looks for its program on PATH alone, so it needs the script's.
    const wraps = WRAPPERS.has(program) && needs.toolFolders.size > 0 && program !== "cross-env";
    if (isDirect && judged === source && !wraps) return allow(words, words, start);
  }

  const script = isCheck ? failFast(judged) : judged;
  if (typeof script !== "string") return script;
  const workdir = isInside(context.workdir) ? context.workdir : ".";
  // All on the script's first line, so that the shell's messages keep their line numbers.
  const text = [
    ...(needs.gitCalls > 0 ? [`export ${STAND_IN_VARIABLE}="$1"; shift`] : []),
    ...searchPathWith(needs.toolFolders, workdir, context),
    ...(workdir === context.workdir ? [] : [`cd ${shellQuote(context.workdir).replace(/^'~\/?/, "~/'")} || exit`]),
    script,
  ].join("; ");
  if (Buffer.byteLength(text) > MAX_SCRIPT_BYTES) {
    return refuse(
      "invalid_command",
      "the script is too long to start. Make files with Write, or split it into several calls.",
    );
  }
  const argv = [shell, "-c", text, ...(needs.gitCalls > 0 ? [shell, standInScript(context.paths)] : [])];
  const asked = typeof command === "string" ? [command] : [...command];
  return { ...allow(argv, asked, { ...context, workdir }), isScript: true };
}

/** In an array every word is text, except `&&`, which no program expects. */
function asScript(argv: readonly string[]): string {
  return argv.map((word) => (word === "&&" ? word : shellQuote(word))).join(" ");
}

/** A script finds the project's installed tools by name, after everything else on PATH, as a plain command does. */
function searchPathWith(toolFolders: ReadonlySet<string>, start: string, { root, top }: Context): string[] {
  const folders = new Set<string>();
  for (const each of toolFolders) {
    for (let folder = posix.resolve(root, each); !folders.has(folder); folder = posix.dirname(folder)) {
      folders.add(folder);
      if (folder === top) break;
    }
  }
  const entries = [...folders]
    .slice(0, MAX_TOOL_FOLDERS)
    .map((folder) => `"$PWD"/${shellQuote(posix.relative(posix.resolve(root, start), `${folder}/node_modules/.bin`))}`);
  return entries.length === 0 ? [] : [`PATH=$PATH:${entries.join(":")}`];
}
