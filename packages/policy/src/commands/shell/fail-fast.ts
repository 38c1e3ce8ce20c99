import { type AndOr, type PipelineNode, parse, type Statement } from "unbash";
import { type Refusal, refuse } from "../../verdict.js";
import { applyEdits, type Edit, insertion } from "./edits.js";
import { nodesOf } from "./syntax.js";

/** Their failure is an answer, as in `[ -f a ] && rm a`. */
const CONDITION = /^(?:\[|test|command|type|which)$/;
const ALWAYS_SUCCEEDS = /^(?:true|:|echo|printf|exit 0)(?: |$)/;

/** Rewrites a check's script so that a failure anywhere in it is the script's failure. */
export function failFast(source: string): string | Refusal {
  const script = parse(source);
  const last = script.commands.at(-1);
  if (!last) return source;
  const nodes = [...nodesOf(script)];
  if (last.background || nodes.some((node) => node.type === "Command" && wordsOf(node) === "wait")) {
    return refuse(
      "invalid_command",
      "a command in the background could not fail this check. Join the commands with &&.",
    );
  }
  const { command } = last;
  if (
    command.type === "AndOr" &&
    command.operators.at(-1) === "||" &&
    ALWAYS_SUCCEEDS.test(wordsOf(command.commands.at(-1)))
  ) {
    return refuse("invalid_command", "this check could never fail. Leave out its last || and what follows.");
  }
  const hasPipe = nodes.some((node) => node.type === "Pipeline" && node.operators.length > 0);
  return `set -e${hasPipe ? " -o pipefail" : ""}; ${applyEdits(source, script.commands.flatMap(exitsOnFailure))}`;
}

/** `set -e` lets a script go on after `! a`, and after `a && b` when `a` fails. */
function exitsOnFailure({ command, background }: Statement): Edit[] {
  if (background) return [];
  switch (command.type) {
    case "For":
    case "While":
    case "BraceGroup":
    case "Subshell":
      return command.body.commands.flatMap(exitsOnFailure);
    case "If":
      return [command.then, ...command.elif.map(({ then }) => then), command.else].flatMap(
        (body) => body?.commands.flatMap(exitsOnFailure) ?? [],
      );
    case "Pipeline":
      return command.prefixes.some(({ type }) => type === "Negation") ? [insertion(command.end, " || exit")] : [];
    case "AndOr":
      return startsWithCondition(command) ? [] : [insertion(command.end, " || exit")];
    default:
      return [];
  }
}

function startsWithCondition({ commands: [first] }: AndOr): boolean {
  return first?.type === "TestCommand" || (first?.type === "Command" && CONDITION.test(first.name?.value ?? ""));
}

function wordsOf(node: PipelineNode | undefined): string {
  return node?.type === "Command" ? [node.name?.value, ...node.args.map(({ text }) => text)].join(" ") : "";
}
