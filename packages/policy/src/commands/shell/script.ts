import { type Command, parse, type Redirect, type SyntaxNode } from "unbash";
import { type Refusal, refuse } from "../../verdict.js";
import { judgeFile } from "../path-arguments.js";
import { judgeCall } from "./call.js";
import { applyEdits } from "./edits.js";
import { failFast } from "./fail-fast.js";
import type { Scope } from "./scope.js";
import { childrenOf, firstError, nodesOf } from "./syntax.js";
import { likelyValue, readWord, type Variables, variablesOf } from "./values.js";

const NETWORK_DEVICE = /^\/dev\/(?:tcp|udp)\//;
/** A `cd` in one of these does not outlast it. */
const OWN_PROCESS = new Set(["Subshell", "Pipeline", "CommandExpansion", "ProcessSubstitution", "Function"]);

/** Judges every simple command of a script, and gives its text as it must run. */
export function judgeScript(source: string, outer: Scope): string | Refusal {
  const script = parse(source);
  const error = firstError(script);
  if (error) {
    const line = source.slice(0, error.pos).split("\n").length;
    return refuse(
      "invalid_command",
      `the shell cannot read line ${line}: ${error.message.replace(/\s+/g, " ").slice(0, 200)}.`,
    );
  }
  const defined = [...nodesOf(script)].flatMap((node) => (node.type === "Function" ? node.name.value : []));
  const scope: Scope = {
    ...outer,
    isEvaluated: false,
    edits: [],
    functions: new Set([...outer.functions, ...defined]),
  };
  const refusal = judgeTree(script, scope, variablesOf(script));
  if (refusal) return refusal;
  const edited = applyEdits(source, scope.edits);
  return outer.isCheck && outer.context.depth > 0 ? failFast(edited, outer.isEvaluated) : edited;
}

function judgeTree(root: SyntaxNode, start: Scope, variables: Variables): Refusal | undefined {
  const stack: [SyntaxNode, Scope][] = [[root, start]];
  const unplaced: Scope["edits"] = [];
  for (let next = stack.pop(); next; next = stack.pop()) {
    let [node, scope] = next;
    if (OWN_PROCESS.has(node.type)) scope = { ...scope, context: { ...scope.context } };
    // Inside backticks with escapes, positions are not those of the script's text.
    if (node.type === "Script" && node.source !== undefined) scope = { ...scope, edits: unplaced };
    const refusal =
      (node.type === "Command" && judgeSimple(node, scope, variables)) ||
      (node.type === "Redirect" && judgeRedirect(node, scope, variables));
    if (refusal) return refusal;
    for (const child of childrenOf(node).reverse()) stack.push([child, scope]);
  }
  return unplaced.length === 0
    ? undefined
    : refuse("shell_syntax", "git cannot run in backticks that hold a backslash. Use $(…).");
}

function judgeSimple(command: Command, scope: Scope, variables: Variables): Refusal | undefined {
  if (!command.name) return undefined;
  const words = [command.name, ...command.args].map((word) => readWord(word, variables));
  const input = command.redirects.findLast((redirect) => redirect.type !== "Redirect");
  return judgeCall(words, { ...scope, input });
}

function judgeRedirect({ operator, target }: Redirect, { context }: Scope, variables: Variables): Refusal | undefined {
  const file = target ? likelyValue(readWord(target, variables)) : "";
  if (NETWORK_DEVICE.test(file))
    return refuse("program_not_allowed", "/dev/tcp and /dev/udp reach the network. Leave that to the user.");
  return operator.endsWith("&") && /^[\d-]+$/.test(file) ? undefined : judgeFile(file, operator.includes(">"), context);
}
