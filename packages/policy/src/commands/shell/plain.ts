import type { Command, ParsedScript, PipelineNode, Redirection } from "unbash";
import { UNKNOWN } from "../context.js";
import { readWord } from "./values.js";

/** One command that can be started without a shell, after `cd` to each of `folders`. */
export interface PlainCommand {
  words: string[];
  folders: string[];
  /** A shell would expand a glob, braces or a tilde in it. */
  hasPatterns: boolean;
}

/** The script as one plain command, or the first syntax in it that needs a shell. */
export function readPlain(script: ParsedScript, source: string): PlainCommand | { syntax: string } {
  const [statement, next] = script.commands;
  if (!statement) return { words: [], folders: [], hasPatterns: false };
  if (statement.background) return { syntax: "&" };
  if (next) return { syntax: source.slice(statement.command.end, next.pos).includes(";") ? ";" : "a line break" };
  const { command } = statement;
  if (source.slice(command.end).trimStart().startsWith(";")) return { syntax: ";" };
  if (command.type === "AndOr" && command.operators.includes("||")) return { syntax: "||" };

  const plain: PlainCommand = { words: [], folders: [], hasPatterns: false };
  const steps = command.type === "AndOr" ? command.commands : [command];
  for (const [at, step] of steps.entries()) {
    if (step.type !== "Command") return { syntax: compoundSyntax(step, source) };
    const syntax = syntaxIn(step);
    if (syntax) return { syntax };
    const read = [...(step.name ? [step.name] : []), ...step.args].map((word) => readWord(word));
    if (read.some(({ value }) => value.includes(UNKNOWN))) return { syntax: "a variable or substitution" };
    plain.hasPatterns ||= read.some(({ expands }) => expands);
    plain.words = read.map(({ value }) => value);
    if (at === steps.length - 1) break;
    const [name, folder, extra] = plain.words;
    if (name !== "cd" || folder === undefined || extra !== undefined) return { syntax: "&&" };
    plain.folders.push(folder);
  }
  return plain;
}

function compoundSyntax(node: PipelineNode, source: string): string {
  const pipe = node.type === "Pipeline" ? node.operators[0] : undefined;
  return pipe ?? /^\w{1,20}|^./s.exec(source.slice(node.pos))?.[0] ?? "";
}

function syntaxIn(command: Command): string | undefined {
  if (command.prefix.some(({ type }) => type === "Assignment")) return "NAME=value";
  return command.redirects.find((redirect) => !joinsStreams(redirect))?.operator;
}

/** `2>&1` changes nothing, since both streams are returned as one. */
function joinsStreams(redirect: Redirection): boolean {
  if (redirect.type !== "Redirect" || redirect.descriptor?.type !== "FileDescriptor") return false;
  return `${redirect.descriptor.value}${redirect.operator}${redirect.target?.text}` === "2>&1";
}
