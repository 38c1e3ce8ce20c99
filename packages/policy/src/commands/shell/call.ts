import { type Refusal, refuse } from "../../verdict.js";
import { type Context, UNKNOWN } from "../context.js";
import { deniedByOperator, identify, programName } from "../identify.js";
import { judgeInvocation } from "../invocation.js";
import { enterFolders, isInside } from "../path-arguments.js";
import { DENIED_WHEN_CONFINED } from "../programs/denied.js";
import { BUILTINS, UTILITIES } from "../programs/utilities.js";
import { rewriteGitCall } from "./git-call.js";
import { judgeScriptFile, judgeScriptWords, judgeShellCall, SHELLS } from "./nested.js";
import type { Scope } from "./scope.js";
import { likelyValue, type ShellWord } from "./values.js";
import {
  CONDA,
  CONDA_QUERY,
  CONDA_RUN,
  commandsOfFind,
  replacedByXargs,
  unwrap,
  WRAPPERS,
  type Wrapper,
} from "./wrappers.js";

const MAX_DEPTH = 16;
/** Each adds some 900 characters to the script. */
const MAX_GIT_CALLS = 100;

/** Judges one simple command of a script, and whatever it starts. */
export function judgeCall(words: readonly ShellWord[], scope: Scope): Refusal | undefined {
  const [program] = words;
  if (!program) return undefined;
  if (scope.context.depth > MAX_DEPTH) {
    return refuse("invalid_command", "too many wrappers. Run the inner command directly.");
  }
  return program.value.includes(UNKNOWN) ? judgeComputed(program, words.slice(1), scope) : judgeNamed(words, scope);
}

/** Judges each program that a variable may name. */
function judgeComputed(program: ShellWord, args: readonly ShellWord[], scope: Scope): Refusal | undefined {
  for (const candidate of program.candidates) {
    const values = program.splits ? candidate.split(/\s+/).filter(Boolean) : [candidate];
    const spelled = values.map((value) => ({
      ...program,
      value,
      candidates: [value],
      expands: value.includes(UNKNOWN),
    }));
    const edits: Scope["edits"] = [];
    // What one variable leaves open, a later one cannot fill in: the candidates would multiply.
    const rest = args.map((word) => ({ ...word, candidates: [likelyValue(word)] }));
    const inner = { ...scope, edits, context: deeper(scope.context) };
    const refusal = values.length === 0 ? judgeCall(rest, inner) : judgeNamed([...spelled, ...rest], inner);
    if (refusal) return refusal;
    if (edits.length > 0)
      return refuse("program_not_allowed", "git or a shell cannot be named by a variable. Write its name out.");
  }
  return undefined;
}

function judgeNamed(words: readonly ShellWord[], scope: Scope): Refusal | undefined {
  const { context } = scope;
  const filled = words.map((word) => withPlaceholders(word, scope.placeholders));
  const [program = "", ...args] = filled.map(likelyValue);
  const name = programName(program);
  if (name.includes(UNKNOWN) && !/^[\w.][^/]*\//.test(program) && !name.endsWith(".sh")) {
    return refuse(
      "program_not_allowed",
      "a program's name is known only at run time. Write it out, or start its path with ./.",
    );
  }
  if (deniedByOperator(program, context)) return judgeInvocation([program], context);
  if (name === "git") return judgeGit(filled, scope);
  if (SHELLS.test(name)) return judgeShellCall(name, words, { ...scope, context: deeper(context) });
  const wrapper = WRAPPERS.get(name);
  if (wrapper) return judgeWrapper(name, wrapper, words.slice(1), scope);
  if (CONDA.test(name) && args[0] === "run") return judgeWrapper(name, CONDA_RUN, words.slice(2), scope);
  if (CONDA.test(name) && CONDA_QUERY.test(args.join(" "))) return undefined;
  if (name === "find") return judgeFind(words, scope);
  if (BUILTINS.has(program)) return judgeBuiltin(program, words.slice(1), scope);

  if (!UTILITIES.has(name) && isInside(context.workdir)) scope.needs.toolFolders.add(context.workdir);
  const refusal = judgeInvocation([program, ...args], {
    ...context,
    judgeWrapped: (count, inner) => judgeCall(words.slice(-count), { ...scope, context: inner }),
  });
  const isFunction = scope.functions.has(program) && !DENIED_WHEN_CONFINED.has(name);
  return isFunction && refusal?.code === "program_not_allowed" ? undefined : refusal;
}

function judgeGit(words: readonly ShellWord[], scope: Scope): Refusal | undefined {
  const identity = identify(words[0]?.value ?? "", scope.context);
  if (!identity.ok) return identity;
  const edits = rewriteGitCall(words, scope.context);
  if (!Array.isArray(edits)) return edits;
  scope.edits.push(...edits);
  return ++scope.needs.gitCalls > MAX_GIT_CALLS
    ? refuse("invalid_command", `the script names git over ${MAX_GIT_CALLS} times. Use a loop.`)
    : undefined;
}

function judgeWrapper(name: string, wrapper: Wrapper, args: readonly ShellWord[], outer: Scope): Refusal | undefined {
  // A wrapper starts programs, never the script's functions.
  const scope = { ...outer, functions: new Set<string>() };
  const unwrapped = unwrap(name, wrapper, args.map(likelyValue));
  if (!unwrapped.ok) return unwrapped;
  const inner = args.slice(unwrapped.start);
  const last = inner.at(-1);
  if (!last) return undefined;
  const context = deeper(scope.context);
  if (wrapper.joinsScript) return judgeScriptWords(inner, { ...scope, context });
  const folder = unwrapped.options.findLast(({ role }) => role === "chdir")?.value;
  const refusal = folder === undefined ? undefined : enter(folder, context);
  if (refusal || name !== "xargs") return refusal ?? judgeCall(inner, { ...scope, context });
  const placeholder = replacedByXargs(unwrapped.options);
  if (placeholder) return judgeCall(inner, { ...scope, context, placeholders: [...scope.placeholders, placeholder] });
  const appended = {
    pos: last.end,
    end: last.end,
    value: UNKNOWN,
    candidates: [UNKNOWN],
    expands: true,
    splits: false,
  };
  return judgeCall([...inner, appended], { ...scope, context });
}

function judgeFind(words: readonly ShellWord[], scope: Scope): Refusal | undefined {
  const placeholders = [...scope.placeholders, "{}"];
  const values = words.map(likelyValue);
  for (const [start, end] of commandsOfFind(values)) {
    const refusal = judgeCall(words.slice(start, end), { ...scope, placeholders, context: deeper(scope.context) });
    if (refusal) return refusal;
    // Before another test of `find` the command is a filter, and a file utility only prepares the check.
    const isLastAction = values[end] === ";" && end === values.length - 1;
    if (scope.isCheck && isLastAction && !UTILITIES.has(programName(values[start] ?? ""))) {
      return refuse(
        "invalid_command",
        "find ignores the failure of a command that ends in ;, so this check could never fail. Use find … -print0 | xargs -0 -n1.",
      );
    }
  }
  return undefined;
}

function judgeBuiltin(name: string, args: readonly ShellWord[], scope: Scope): Refusal | undefined {
  const operands = args.filter(({ value }) => !/^-./.test(value));
  const inline = { ...scope, isCheck: false, context: deeper(scope.context) };
  switch (name) {
    case "cd":
    case "pushd":
      return enter(operands[0] ? likelyValue(operands[0]) : "~", scope.context);
    case "popd":
      return enter("-", scope.context);
    case ".":
    case "source":
      return judgeScriptFile(operands[0], scope);
    case "eval":
      // Words that expand cannot be rewritten.
      return judgeScriptWords(args, {
        ...inline,
        isEvaluated: true,
        isCheck: scope.isCheck && !args.some(({ expands }) => expands),
      });
    case "hash":
      return args.some(({ candidates }) => candidates.some((word) => /^-\w*p/.test(word) || word.includes(UNKNOWN)))
        ? refuse("option_not_allowed", "hash -p gives a program another name. Write the names out, or use command -v.")
        : undefined;
    case "trap":
      return operands.length < 2 || operands[0]?.value === "-"
        ? undefined
        : judgeScriptWords(operands.slice(0, 1), inline);
    default:
      return undefined;
  }
}

function enter(folder: string, context: Context): Refusal | undefined {
  // The folder before is most often where the script began.
  return enterFolders([folder === "-" ? context.root : folder], context);
}

function withPlaceholders(word: ShellWord, placeholders: readonly string[]): ShellWord {
  const value = placeholders.reduce((text, placeholder) => text.replaceAll(placeholder, UNKNOWN), word.value);
  return value === word.value ? word : { ...word, value, candidates: [value], expands: true };
}

const deeper = (context: Context): Context => ({ ...context, depth: context.depth + 1 });
