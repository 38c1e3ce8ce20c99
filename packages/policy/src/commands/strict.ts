import { parse } from "unbash";
import { refuse } from "../verdict.js";
import type { CommandSpec, CommandVerdict } from "./allowed.js";
import type { Context } from "./context.js";
import { allow, judgeDirect } from "./direct.js";
import { enterFolders } from "./path-arguments.js";
import { failFast } from "./shell/fail-fast.js";
import { readPlain } from "./shell/plain.js";
import { firstError } from "./shell/syntax.js";
import { judgeUnsafeScript } from "./shell/unsafe.js";

const HINTS: [RegExp, string][] = [
  [/^(?:&&|\|\||;|a line break)$/, "Run one command per call"],
  [/^\|/, "Run the first command alone: long output is cut, and keeps its failures"],
  [/[<>]/, "Both output streams are returned, and files are made with Write"],
  [/^&$/, "Nothing can stay running in the background"],
  [/^NAME=/, "Variables cannot be set; use one of the program's options or a project script"],
];

/** One program, started directly. Of shell syntax only quotes, a leading `cd folder &&` and `2>&1` are understood. */
export function judgeStrictly({ command, workdir }: CommandSpec, isCheck: boolean, context: Context): CommandVerdict {
  const refusal = enterFolders([workdir || "."], context);
  if (refusal) return refusal;
  if (typeof command !== "string") return judgeDirect([...command], context);

  const source = command.trim();
  const script = parse(source);
  const error = firstError(script);
  if (error?.message.includes("quote")) {
    return refuse("invalid_command", "a quote is never closed. Close it, or pass an argv array.");
  }
  const plain = error ? { syntax: "this syntax" } : readPlain(script, source);
  if (!("syntax" in plain)) return enterFolders(plain.folders, context) ?? judgeDirect(plain.words, context);
  if (!context.rules.allow_unsafe_shell) {
    const { syntax } = plain;
    const hint =
      HINTS.find(([pattern]) => pattern.test(syntax))?.[1] ?? "Write the value out, or put it in single quotes";
    return refuse("shell_syntax", `commands run without a shell, so ${syntax} does not work. ${hint}.`);
  }
  const text = judgeUnsafeScript(script, context) ?? (isCheck ? failFast(command) : command);
  if (typeof text !== "string") return text;
  // Older versions of sh cannot report a failure inside a pipeline.
  const shell = isCheck && text.startsWith("set -e -o pipefail") ? "bash" : "sh";
  return { ...allow([shell, "-c", text], ["sh", "-c", command], context), isScript: true };
}
