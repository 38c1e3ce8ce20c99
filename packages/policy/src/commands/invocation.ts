import { quoted, type Refusal, type RefusalCode, refuse } from "../verdict.js";
import { words } from "../words.js";
import type { Context } from "./context.js";
import { entriesOf, Grammar, type Option } from "./grammar.js";
import { identify, isRecognised, programName } from "./identify.js";
import { enterFolders, judgeArgument } from "./path-arguments.js";
import { SCRIPT_ARGUMENTS } from "./programs/index.js";
import { MODULE_ALIASES, REFUSED_MODULES } from "./programs/python.js";
import { REASONS, type Reason, type Rule } from "./rule.js";

const MAX_DEPTH = 8;
const ASKS_FOR_HELP = /^(?:--version|--help|-v|-V|-h)$/;
const REWRITES = /^(?:--write|--fix|--in-place|-w|-i)$/;

/** Judges a program other than git with its arguments, and any command that it wraps. */
export function judgeInvocation([program = "", ...args]: readonly string[], context: Context): Refusal | undefined {
  const identity = identify(program, context);
  if (!identity.ok) return identity;
  if (identity.name === "git")
    return refuse("program_not_allowed", "git cannot run through a wrapper. Run it directly.");
  return walk(identity.name, [identity.rule], args, context);
}

/** `words` end the command that is being judged. */
function judgeWrapped(words: readonly string[], context: Context): Refusal | undefined {
  const isGit = programName(words[0] ?? "") === "git";
  return context.judgeWrapped && !isGit ? context.judgeWrapped(words.length, context) : judgeInvocation(words, context);
}

function walk(label: string, chain: Rule[], args: readonly string[], outer: Context): Refusal | undefined {
  if (outer.depth > MAX_DEPTH) return refuse("invalid_command", "too many wrappers. Run the inner command directly.");
  const context = { ...outer, depth: outer.depth + 1 };
  const rule = chain.at(-1) ?? {};
  if (rule.opensNoFile) return undefined;
  const rewrites = args.some((arg) => REWRITES.test(arg));
  const dispatches = Boolean(rule.subcommands ?? rule.refusedSubcommands ?? rule.operand);
  let grammar = new Grammar(chain, true);
  let operands = 0;
  let optionsEnded = false;
  let unknownOption: string | undefined;
  /** The next operand is a pattern or inline code, and no path. */
  let expectsText = rule.patternOptions !== undefined;

  for (let at = 0; at < args.length; at++) {
    const arg = args[at] ?? "";
    const refusedWord = matchReason(chain, "words", arg);
    if (holds(refusedWord, context)) return refuseFor("option_not_allowed", label, arg, refusedWord);
    if (arg === "--" && !optionsEnded) {
      optionsEnded = true;
    } else if (/^-./.test(arg) && (!optionsEnded || operands > 0 || !dispatches)) {
      const options = grammar.read(arg);
      const refused = optionsEnded ? undefined : options.find((option) => holds(option.refused, context));
      if (refused?.refused) return refuseFor("option_not_allowed", label, refused.name, refused.refused);
      if (options.some(({ name }) => words(rule.patternOptions ?? "").includes(name))) expectsText = false;
      if (!optionsEnded && options.some((option) => option.refused)) expectsText = true;
      const option = options.at(-1) ?? { name: arg };
      const separate = option.value === undefined && option.role !== undefined && option.role !== "flag";
      const value = separate ? args[++at] : option.value;
      if (option.role === "module" && value) return judgeModule(label, value, args.slice(at + 1), context);
      const refusal =
        option.refused && !optionsEnded ? undefined : judgeValue(label, chain, { ...option, value }, arg, context);
      if (refusal) return refusal;
      unknownOption = option.role === undefined && value === undefined ? option.name : undefined;
    } else if (expectsText) {
      // What follows an interpreter's inline code is that code's own.
      if (rule.operand === "script") return undefined;
      expectsText = false;
    } else if (arg.startsWith("+") && dispatches && operands === 0) {
      // A toolchain selector, as in `cargo +stable test`.
    } else if (unknownOption && rule.operand === "script" && !/[./]/.test(arg)) {
      // More likely the option's value than a script, so the interpreter is still reading its own options.
      unknownOption = undefined;
    } else {
      const refusedTarget = matchReason(chain, "targets", arg);
      if (holds(refusedTarget, context)) return refuseFor("subcommand_not_allowed", label, arg, refusedTarget);
      if (operands++ === 0 && dispatches) {
        const rest = args.slice(at + 1);
        const hidden = unknownOption ? judgeIfValue(label, chain, rest, context) : undefined;
        return hidden ?? judgeOperand(label, chain, arg, rest, context);
      }
      if (operands === 1) grammar = new Grammar(chain, false);
      const refusal = judgeArgument(arg, { option: unknownOption, rewrites }, context);
      if (refusal) return refusal;
      unknownOption = undefined;
    }
  }
  if (operands > 0 || !rule.bare || args.some((arg) => ASKS_FOR_HELP.test(arg))) return undefined;
  return refuse("subcommand_not_allowed", `${label} on its own ${REASONS[rule.bare]}.`);
}

function judgeValue(label: string, chain: Rule[], option: Option, arg: string, context: Context): Refusal | undefined {
  const { name, role, value } = option;
  if (role === "text") return undefined;
  if (value === undefined) return judgeArgument(arg, {}, context);
  const refused = matchReason(chain, "words", value) ?? matchReason(chain, "words", `${name}=${value}`);
  if (holds(refused, context)) return refuseFor("option_not_allowed", label, `${name} ${value}`, refused);
  if (role !== "chdir") return judgeArgument(value, { option: name }, context);
  return enterFolders([value], context);
}

function judgeOperand(
  label: string,
  chain: Rule[],
  operand: string,
  rest: string[],
  context: Context,
): Refusal | undefined {
  const rule = chain.at(-1) ?? {};
  const refused = refusedSubcommand(rule, operand);
  if (refused)
    return holds(refused, context) ? refuseFor("subcommand_not_allowed", label, operand, refused) : undefined;
  const subcommand = entriesOf(rule.subcommands).find(([names]) => words(names).includes(operand))?.[1];
  if (subcommand) return walk(`${label} ${operand}`, [...chain, subcommand], rest, context);
  const isProgram = rule.operand === "program" && !rule.scripts?.test(operand);
  if (isProgram || (rule.operand === "task" && isRecognised(operand, context))) {
    return judgeWrapped([operand, ...rest], context);
  }
  if (rule.operand === "name") return walk(label, chain.slice(0, 1), rest, context);
  if (rule.operand === "script") {
    if (operand === "-" && !context.confined) return refuseFor("option_not_allowed", label, operand, "inlineCode");
    return judgeArgument(operand, {}, context) ?? walk(label, [SCRIPT_ARGUMENTS], rest, context);
  }
  if (rule.operand) return judgeArgument(operand, {}, context) ?? walk(label, [...chain, {}], rest, context);
  const allowed = Object.keys(rule.subcommands ?? {}).flatMap(words);
  return refuse(
    "subcommand_not_allowed",
    `${label} ${quoted(operand)} is not allowed. Use one of: ${allowed.join(", ")}.`,
  );
}

/** After an option that we do not know, the operand may be its value, and the real one may come later. */
function judgeIfValue(label: string, chain: Rule[], rest: string[], context: Context): Refusal | undefined {
  const rule = chain.at(-1) ?? {};
  for (const [at, word] of rest.entries()) {
    if (word === "--") break;
    const refused = refusedSubcommand(rule, word);
    if (holds(refused, context)) return refuseFor("subcommand_not_allowed", label, word, refused);
    const wraps = rule.operand === "program" || rule.operand === "task" || rule.subcommands;
    if (wraps && isRecognised(word, context)) return judgeWrapped(rest.slice(at), context);
  }
  return undefined;
}

function judgeModule(label: string, module: string, rest: string[], context: Context): Refusal | undefined {
  const [top = ""] = module.split(".");
  const refused = entriesOf(REFUSED_MODULES).find(([, names]) => words(names).includes(top.toLowerCase()))?.[0];
  // Confined, a module that reads files shows no more than `cat` does.
  const isReader = context.confined && refused === "unfiltered";
  if (holds(refused, context) && !isReader) return refuseFor("subcommand_not_allowed", label, `-m ${module}`, refused);
  const program = MODULE_ALIASES.get(top) ?? programName(top);
  if (isRecognised(program, context)) return judgeInvocation([program, ...rest], context);
  return walk(label, [SCRIPT_ARGUMENTS], rest, context);
}

/** Confined, inline code can do no more than a test can. */
function holds(reason: Reason | undefined, { confined }: Context): reason is Reason {
  return reason !== undefined && !(confined && reason === "inlineCode");
}

function refusedSubcommand(rule: Rule, word: string): Reason | undefined {
  return entriesOf(rule.refusedSubcommands).find(([, names]) => words(names).includes(word))?.[0];
}

function matchReason(chain: readonly Rule[], kind: "words" | "targets", word: string): Reason | undefined {
  return chain.flatMap((rule) => entriesOf(rule[kind])).find(([, pattern]) => pattern.test(word))?.[0];
}

function refuseFor(code: RefusalCode, label: string, word: string, reason: Reason): Refusal {
  return refuse(code, `${label} ${quoted(word)} ${REASONS[reason]}.`);
}
