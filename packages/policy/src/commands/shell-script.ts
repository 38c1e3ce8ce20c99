import { type Refusal, refuse } from "../verdict.js";
import type { Context } from "./context.js";
import { planGit } from "./git/plan.js";
import { deniedByOperator, programName } from "./identify.js";
import { judgeInvocation } from "./invocation.js";
import { DENIED_EVEN_IN_A_SHELL } from "./programs/denied.js";
import { ASSIGNMENT, tokenize } from "./split.js";

const KEYWORDS = new Set(["if", "then", "else", "elif", "while", "until", "do", "{", "!", "time", "exec"]);
const SEPARATOR = /^(?:&&|\|\||[;&|()]|\|&|[<>]\()$/;

/**
 * With `allow_unsafe_shell`, the confinement is the guard. This still catches what is plainly spelled out:
 * denied programs, installing, publishing, and git, which would run here without its secret exclusions.
 */
export function judgeScript(script: string, context: Context): Refusal | undefined {
  for (const words of simpleCommands(script)) {
    const refusal = judgeWords(words, { ...context });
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

function simpleCommands(script: string): string[][] {
  const commands: string[][] = [];
  for (const line of script.replaceAll("\\\n", "").split("\n")) {
    let words: string[] = [];
    commands.push(words);
    for (const token of tokenize(line)) {
      if (typeof token === "string") {
        if (words.length > 0 || !(KEYWORDS.has(token) || ASSIGNMENT.test(token))) words.push(token);
      } else if (SEPARATOR.test(token.syntax)) {
        words = [];
        commands.push(words);
      }
    }
  }
  return commands.filter((words) => words.length > 0);
}
