import type { CommandArgument, ParsedScript, Word, WordPart } from "unbash";
import { UNKNOWN } from "../context.js";
import { nodesOf } from "./syntax.js";

/** One word of a command, as far as it can be known before the script runs. */
export interface ShellWord {
  pos: number;
  end: number;
  /** Without quotes, and with `UNKNOWN` for each variable and substitution. */
  value: string;
  /** Whether the shell makes something else of it: it has a variable, a substitution, a glob, braces or a tilde. */
  expands: boolean;
  /** What it may become, given the script's own assignments. */
  candidates: string[];
  /** Whether a variable's value would be split at spaces. */
  splits: boolean;
  /** It is `<(…)`: another command's output. */
  isStream?: boolean;
}

/** The values that a variable may have. */
export type Variables = (name: string) => string[];

const MAX_CANDIDATES = 32;
const MAX_CANDIDATE_CHARS = 1024;
const MAX_CHAIN = 16;
const PRESET = new Map([
  ["TMPDIR", "/tmp"],
  ["HOME", "~"],
  ["PWD", "."],
]);
const READS_INTO_VARIABLES = /^(?:read|mapfile|readarray|getopts|printf)$/;

const unknownVariables: Variables = () => [UNKNOWN];

export function readWord(word: CommandArgument, variables = unknownVariables): ShellWord {
  const { pos, end } = word;
  if (word.type === "Assignment") {
    return { pos, end, value: word.text, expands: true, candidates: [word.text], splits: false };
  }
  const parts = word.parts ?? [];
  const value = valuesOf(word, unknownVariables)[0] ?? UNKNOWN;
  const hasPattern = parts.some(({ type }) => type === "Glob" || type === "ExtendedGlob" || type === "BraceExpansion");
  return {
    pos,
    end,
    value,
    expands: hasPattern || value.includes(UNKNOWN) || word.text.startsWith("~"),
    candidates: valuesOf(word, variables),
    splits: parts.some(({ type }) => type === "SimpleExpansion" || type === "ParameterExpansion"),
    isStream: parts[0]?.type === "ProcessSubstitution",
  };
}

/** The one value that the word has, or else its shape. */
export function likelyValue({ candidates, value, splits }: ShellWord): string {
  const [only = value] = candidates;
  return candidates.length === 1 && !(splits && /\s/.test(only)) ? only : value;
}

/** Gathers every assignment of the script, whatever its order or condition, so no value that it spells out is missed. */
export function variablesOf(script: ParsedScript): Variables {
  const assigned = new Map<string, (Word | undefined)[]>();
  const assign = (name: string, word?: Word) => {
    if (!assigned.get(name)?.push(word)) assigned.set(name, [word]);
  };
  for (const node of nodesOf(script)) {
    if (node.type === "Assignment")
      assign(node.name, node.value.type === "Word" && !node.append ? node.value : undefined);
    if (node.type === "For") for (const word of node.wordlist ?? [undefined]) assign(node.name.value, word);
    if (node.type === "Select") assign(node.name.value);
    if (node.type === "Command" && READS_INTO_VARIABLES.test(node.name?.value ?? "")) {
      for (const arg of node.args) assign(arg.text);
    }
  }
  const known = new Map<string, string[]>();
  let chain = 0;
  const variables: Variables = (name) => {
    const values = known.get(name);
    if (values || chain > MAX_CHAIN) return values ?? [UNKNOWN];
    // Holds while the variable's own value refers to it.
    known.set(name, [UNKNOWN]);
    chain++;
    const own = (assigned.get(name) ?? []).flatMap((word) => (word ? valuesOf(word, variables) : UNKNOWN));
    chain--;
    const all = [...new Set([...own, ...[PRESET.get(name) ?? []].flat()])];
    known.set(
      name,
      all.length > MAX_CANDIDATES || all.some((each) => each.length > MAX_CANDIDATE_CHARS) ? [UNKNOWN] : all,
    );
    return variables(name);
  };
  return variables;
}

function valuesOf(word: Word, variables: Variables): string[] {
  return word.parts ? join(word.parts, variables) : [word.value];
}

function join(parts: readonly WordPart[], variables: Variables): string[] {
  let texts = [""];
  for (const part of parts) {
    const found = valuesOfPart(part, variables);
    const isLong = part.type.endsWith("Expansion") && texts.some((text) => text.length > MAX_CANDIDATE_CHARS);
    const values = isLong || found.length === 0 || found.length * texts.length > MAX_CANDIDATES ? [UNKNOWN] : found;
    texts = texts.flatMap((text) => values.map((value) => text + value));
  }
  return texts;
}

function valuesOfPart(part: WordPart, variables: Variables): string[] {
  switch (part.type) {
    case "Literal":
    case "SingleQuoted":
    case "AnsiCQuoted":
    case "Glob":
      return [part.value];
    case "BraceExpansion":
    case "ExtendedGlob":
      return [part.text];
    case "DoubleQuoted":
    case "LocaleString":
      return join(part.parts, variables);
    case "SimpleExpansion":
      return variables(part.text.slice(1));
    case "ParameterExpansion": {
      const { parameter, prefix, index, operation } = part;
      if (prefix || index || variables === unknownVariables) return [UNKNOWN];
      if (!operation) return variables(parameter);
      const hasDefault = operation.type === "Default" && operation.operator.endsWith("-") && /^[a-z_]/i.test(parameter);
      return hasDefault ? [...variables(parameter), ...valuesOf(operation.operand, variables)] : [UNKNOWN];
    }
    default:
      return [UNKNOWN];
  }
}
