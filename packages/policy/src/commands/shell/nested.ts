import { type Refusal, refuse } from "../../verdict.js";
import { UNKNOWN } from "../context.js";
import { judgeFile } from "../path-arguments.js";
import { shellQuote } from "../quote.js";
import type { Scope } from "./scope.js";
import { likelyValue, readWord, type ShellWord } from "./values.js";

export const SHELLS = /^(?:sh|bash|dash|ash|ksh|zsh)$/;
const STREAM = /^(?:-|\/dev\/(?:stdin|fd\/\d+))$/;

/** `bash -c script`, `bash file`, or `bash` with a here-document. */
export function judgeShellCall(name: string, words: readonly ShellWord[], outer: Scope): Refusal | undefined {
  const scope = { ...outer, context: { ...outer.context } };
  const [program, ...args] = words;
  let letters = "";
  let at = 0;
  for (; /^[-+]./.test(args[at]?.value ?? ""); at++) {
    const option = args[at]?.value ?? "";
    if (option === "--version" || option === "--help") return undefined;
    if (/^-[^-]/.test(option)) letters += option;
    if (/^[-+][a-z]*o$|^--(?:rcfile|init-file)$/i.test(option)) at++;
  }
  const operand = args[at];
  const isFile = operand && !/[cs]/.test(letters) && !STREAM.test(operand.value);
  if (isFile) return judgeScriptFile(operand, scope);
  // Older versions of sh cannot report a failure inside a pipeline.
  if (scope.isCheck && program && /^(?:sh|dash|ash)$/.test(name)) scope.edits.push({ ...program, text: scope.shell });
  return letters.includes("c") ? judgeScriptWords(args.slice(at, at + 1), scope) : judgeInput(name, scope);
}

/** A script in a file is the project's own, like a test. */
export function judgeScriptFile(file: ShellWord | undefined, scope: Scope): Refusal | undefined {
  if (!file) return undefined;
  return STREAM.test(file.value) || file.isStream
    ? unreadScript("the shell")
    : judgeFile(likelyValue(file), false, scope.context);
}

/** Words that a shell joins and runs, as the arguments of `eval`. */
export function judgeScriptWords(words: readonly ShellWord[], scope: Scope): Refusal | undefined {
  const [first, last] = [words[0], words.at(-1)];
  if (!first || !last) return undefined;
  const source = words.map(likelyValue).join(" ");
  const script = scope.judgeNested(source, scope);
  if (script === source) return undefined;
  if (typeof script !== "string") return script;
  if (words.some(({ expands }) => expands)) return expandsFirst();
  scope.edits.push(...words.map(({ pos, end }, at) => ({ pos, end, text: at === 0 ? shellQuote(script) : "" })));
  return undefined;
}

function judgeInput(name: string, scope: Scope): Refusal | undefined {
  const { input } = scope;
  if (input?.type === "HereString" && input.target) return judgeScriptWords([readWord(input.target)], scope);
  if (input?.type !== "HereDoc") return unreadScript(name);
  const { parts, text, pos, end } = input.body;
  const source = input.delimiter?.quoted
    ? text
    : (parts?.map((part) => (part.type === "Literal" ? part.text : UNKNOWN)).join("") ?? text).replace(
        /\\([$`\\])|\\\n/g,
        "$1",
      );
  const script = scope.judgeNested(source, scope);
  if (script === source) return undefined;
  if (typeof script !== "string") return script;
  if (source !== text) return expandsFirst();
  scope.edits.push({ pos, end, text: input.delimiter?.quoted ? script : script.replace(/[$`\\]/g, "\\$&") });
  return undefined;
}

const unreadScript = (name: string): Refusal =>
  refuse("shell_syntax", `${name} would run a script that cannot be read beforehand. Run the commands themselves.`);

const expandsFirst = (): Refusal =>
  refuse(
    "shell_syntax",
    "this inner script is put together at run time. Run its commands directly, or put it in single quotes.",
  );
