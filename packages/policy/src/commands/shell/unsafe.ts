import type { ParsedScript } from "unbash";
import { type Refusal, refuse } from "../../verdict.js";
import type { Context } from "../context.js";
import { planGit } from "../git/plan.js";
import { deniedByOperator, programName } from "../identify.js";
import { judgeInvocation } from "../invocation.js";
import { DENIED_EVEN_IN_A_SHELL } from "../programs/denied.js";
import { nodesOf } from "./syntax.js";
import { readWord } from "./values.js";

/**
 * For `allow_unsafe_shell` under the strict rules. This catches only what is plainly spelled out: denied programs,
 * installing, publishing, and git, which would run here without its secret exclusions.
 */
export function judgeUnsafeScript(script: ParsedScript, context: Context): Refusal | undefined {
  for (const node of nodesOf(script)) {
    if (node.type !== "Command" || !node.name) continue;
    const words = [node.name, ...node.args].map((word) => readWord(word).value);
    const refusal = judgeWords(words[0] === "exec" ? words.slice(1) : words, { ...context });
    if (refusal) return refusal;
  }
  return undefined;
}

function judgeWords([program = "", ...rest]: string[], context: Context): Refusal | undefined {
  const name = programName(program);
  if (name === "git") {
    const plan = planGit(rest, context);
    if (!plan.ok) return plan;
    if (!plan.showsFiles) return undefined;
    return refuse("shell_syntax", "git can show files only as a command of its own. Run it without shell syntax.");
  }
  const refusal = judgeInvocation([program, ...rest], context);
  const holds = DENIED_EVEN_IN_A_SHELL.has(name) || deniedByOperator(program, context);
  return holds || refusal?.code === "subcommand_not_allowed" ? refusal : undefined;
}
