import { type AndOr, type ParsedScript, type PipelineNode, parse, type Statement } from "unbash";
import { type Refusal, refuse } from "../../verdict.js";
import { applyEdits, type Edit, insertion } from "./edits.js";
import { nodesOf } from "./syntax.js";
import { readWord } from "./values.js";

type Step = PipelineNode | AndOr;

const CONDITION = /^(?:\[|test|command -[vV]|type|which)(?: |$)/;
/** Commands that check nothing, so a condition may skip them, as in `[ -f a ] && rm a`. */
const CHORE = /^(?:echo|printf|cat|rm|mkdir|cp|mv|touch|cd|\.|source|export|unset|exit|return|continue|break|)(?: |$)/;
const ALWAYS_SUCCEEDS = /^(?:(?:\/usr)?\/bin\/)?(?:true|:|echo|printf|exit 0)(?: |$)/;
const LEAVES = /^(?:exit(?: 0| \$\?)?$|exec .)/;

/** Rewrites a check's script so that a failure anywhere in it is the script's failure. */
export function failFast(source: string, isEvaluated = false): string | Refusal {
  const script = parse(source);
  if (script.commands.length === 0) return source;
  if (leavesJobsUnwatched(script)) {
    return refuse(
      "invalid_command",
      "a command in the background could not fail this check. Join the commands with &&, or end a server with kill $! afterwards.",
    );
  }
  if (endsBySwallowing(stepsOf(script.commands))) {
    return refuse(
      "invalid_command",
      "the last step of this check could never fail. Leave out the || or the if that hides its failure.",
    );
  }
  if (leavesEarly(stepsOf(script.commands))) {
    return refuse(
      "invalid_command",
      "the steps after exit or exec could never run. Leave out the exit, or the word exec.",
    );
  }
  if (trapsFailure(script)) {
    return refuse(
      "invalid_command",
      "the trap's exit would replace this check's exit code. Leave the exit out of the trap.",
    );
  }
  const hasPipe = [...nodesOf(script)].some((node) => node.type === "Pipeline" && node.operators.length > 0);
  const steps = stepsOf(script.commands);
  // An `eval` may stand where `set -e` is suspended. The code of its last step is its own, for the outer script to judge.
  const edits = steps
    .flatMap((step) => exitsOnFailure(step, "exit", isEvaluated))
    .filter(({ pos }) => !isEvaluated || pos !== steps.at(-1)?.end);
  const options = [...(isEvaluated ? [] : ["-e"]), ...(hasPipe ? ["-o pipefail"] : [])];
  const start = options.length > 0 ? `set ${options.join(" ")}; ` : "";
  return start + applyEdits(source, [...edits, ...exitsInSubstitutions(script)]);
}

/** Whether a step that is always reached ends the shell with success while work remains. */
function leavesEarly(steps: readonly Step[]): boolean {
  const certain = steps.flatMap(certainSteps);
  const at = certain.findIndex((step) => LEAVES.test(textOf(step)));
  if (at >= 0 && !certain.slice(at + 1).every((step) => consistsOf(step, CHORE))) return true;
  return certain.some((step) => step.type === "Subshell" && leavesEarly(innerSteps(step)));
}

/** Opens groups, and chains in which no condition decides what runs. */
function certainSteps(step: Step): Step[] {
  if (step.type === "BraceGroup") return innerSteps(step).flatMap(certainSteps);
  const isChain = step.type === "AndOr" && !step.operators.includes("||") && !step.commands.some(isCondition);
  return isChain ? step.commands.flatMap(certainSteps) : [step];
}

/** Whether a trap on the script's end or on an error exits with a code of its own making. */
function trapsFailure(script: ParsedScript): boolean {
  const nodes = [...nodesOf(script)];
  const bodies = new Map(
    nodes.flatMap((node) => (node.type === "Function" ? [[node.name.value, innerSteps(node)]] : [])),
  );
  return nodes.some((node) => {
    if (node.type !== "Command" || node.name?.value !== "trap") return false;
    const [action = "", ...signals] = node.args.map((word) => readWord(word).value).filter((value) => value !== "--");
    if (!signals.some((signal) => /^(?:EXIT|ERR|0)$/i.test(signal))) return false;
    return stepsOf(parse(action).commands)
      .flatMap((step) => bodies.get(textOf(step)) ?? step)
      .flatMap(certainSteps)
      .some((step, at) => textOf(step) === "exit 0" || (at > 0 && textOf(step) === "exit $?"));
  });
}

/** `set -e` does not reach into `a=$(b; c)`. One that reads `$?` or ends in `true` expects the failure. */
function exitsInSubstitutions(script: ParsedScript): Edit[] {
  const assignments = [...nodesOf(script)].filter((node) => node.type === "Command" && !node.name);
  const substitutions = new Set(assignments.flatMap((node) => [...nodesOf(node)]));
  return [...substitutions].flatMap((node) => {
    if (node.type !== "CommandExpansion" || !node.script || /`|\$\?/.test(node.text)) return [];
    const steps = stepsOf(node.script.commands);
    const last = steps.at(-1);
    if (!last || /^(?:true|:)$/.test(textOf(last))) return [];
    return steps.length === 1 && last.type === "Command"
      ? []
      : steps.flatMap((step) => exitsOnFailure(step, "exit", true));
  });
}

/** Each background job must be waited for by its id, which gives its exit code, or be a server that is killed. */
function leavesJobsUnwatched(script: ParsedScript): boolean {
  const nodes = [...nodesOf(script)];
  const jobs = nodes.filter((node) => node.type === "Coproc" || (node.type === "Statement" && node.background));
  const commands = nodes.flatMap((node) => (node.type === "Command" ? textOf(node) : []));
  if (script.commands.at(-1)?.background || commands.includes("wait")) return true;
  const waits = commands.filter((command) => command.startsWith("wait "));
  return jobs.length > waits.length && !commands.some((command) => /^(?:trap .*)?\bkill /.test(command));
}

/** Whether the last step that does any work turns its failure into success. */
function endsBySwallowing(steps: readonly Step[]): boolean {
  const last = steps.findLast((step) => !ALWAYS_SUCCEEDS.test(textOf(step)));
  if (!last) return false;
  if (last.type === "If") return !stepsOf(last.clause.commands).every(isCondition) && innerSteps(last).every(succeeds);
  if (last.type !== "AndOr") return last.type !== "Function" && endsBySwallowing(innerSteps(last));
  const fallback = last.commands.slice(last.operators.lastIndexOf("||") + 1);
  return last.operators.includes("||") ? fallback.every(succeeds) : endsBySwallowing(last.commands);
}

/**
 * `set -e` lets a script go on after `! a`, and after `a && b` when `a` fails. It is also suspended for everything
 * inside an operand of `&&` or `||`, so there each step gets an exit of its own.
 */
function exitsOnFailure(step: Step, leave: "exit" | "return", isSuspended: boolean): Edit[] {
  const within = (node: Step, suspended: boolean): Edit[] =>
    node.type === "Pipeline"
      ? (isNegated(node) ? [] : node.commands).flatMap((each) => within(each, suspended))
      : innerSteps(node).flatMap((inner) => exitsOnFailure(inner, leave, suspended));
  const exit = insertion(step.end, ` || ${leave}`);
  // A function may be called from such an operand.
  if (step.type === "Function") return innerSteps(step).flatMap((inner) => exitsOnFailure(inner, "return", true));
  if (step.type !== "AndOr") return [...within(step, isSuspended), ...(isSuspended || isNegated(step) ? [exit] : [])];
  const { commands, operators } = step;
  const isOptional = (at: number) => operators[at] === "||" && commands.slice(at + 1).every(succeeds);
  const inner = commands.flatMap((operand, at) => (isOptional(at) ? [] : within(operand, true)));
  return isConditionalChore(step) ? inner : [...inner, exit];
}

function isConditionalChore({ commands }: AndOr): boolean {
  const firstChore = commands.findIndex((operand) => !isCondition(operand));
  return firstChore > 0 && commands.slice(firstChore).every((operand) => consistsOf(operand, CHORE));
}

function isCondition(step: Step): boolean {
  if (step.type === "Pipeline" || step.type === "AndOr") return step.commands.every(isCondition);
  return step.type === "TestCommand" || step.type === "ArithmeticCommand" || CONDITION.test(textOf(step));
}

const isNegated = (step: Step) => step.type === "Pipeline" && step.prefixes.some(({ type }) => type === "Negation");

const succeeds = (step: Step) => consistsOf(step, ALWAYS_SUCCEEDS);

function consistsOf(step: Step, pattern: RegExp): boolean {
  if (step.type === "Command") return pattern.test(textOf(step));
  const isGroup = step.type === "BraceGroup" || step.type === "Subshell";
  return isGroup && innerSteps(step).every((inner) => consistsOf(inner, pattern));
}

const stepsOf = (statements: readonly Statement[]): Step[] =>
  statements.flatMap(({ command, background }) => (background ? [] : command));

/** The steps in the bodies of a compound command, without those of its conditions. */
function innerSteps(step: Step): Step[] {
  switch (step.type) {
    case "For":
    case "ArithmeticFor":
    case "While":
    case "BraceGroup":
    case "Subshell":
      return stepsOf(step.body.commands);
    case "If":
      return [step.then, ...step.elif.map(({ then }) => then), step.else].flatMap((body) =>
        stepsOf(body?.commands ?? []),
      );
    case "Case":
      return step.items.flatMap(({ body }) => stepsOf(body.commands));
    case "Redirected":
      return innerSteps(step.command);
    case "Function":
      return step.body.type === "CompoundList" ? [] : innerSteps(step.body);
    default:
      return [];
  }
}

/** Empty for anything but a simple command. */
function textOf(step: Step): string {
  return step.type === "Command" ? [step.name?.value, ...step.args.map(({ text }) => text)].join(" ") : "";
}
