import { type Refusal, refuse } from "../verdict.js";
import type { AllowedCommand, CommandVerdict } from "./allowed.js";
import type { Context } from "./context.js";
import { asExclusion } from "./git/exclusions.js";
import { FILTER_PROBE } from "./git/filters.js";
import { globsInUse } from "./git/narrowing.js";
import { planGit } from "./git/plan.js";
import { identify } from "./identify.js";
import { judgeInvocation } from "./invocation.js";

const MAX_ARGUMENTS = 2000;

export function allow(argv: string[], asked: string[], { workdir, namedPaths }: Context): AllowedCommand {
  return { ok: true, argv, asked, isScript: false, workdir, namedPaths: [...namedPaths] };
}

export function countProblem(words: readonly string[]): Refusal | undefined {
  if (words[0] && words.length <= MAX_ARGUMENTS) return undefined;
  return refuse(
    "invalid_command",
    `a command needs a program and at most ${MAX_ARGUMENTS} words, as in ["npm", "test"].`,
  );
}

/** Judges a program that is started without a shell. */
export function judgeDirect(words: string[], context: Context): CommandVerdict {
  const [program = "", ...rest] = words;
  const identity = countProblem(words) ?? identify(program, context);
  if (!identity.ok) return identity;
  if (identity.name !== "git") return judgeInvocation(words, context) ?? allow(words, words, context);
  const plan = planGit(rest, context);
  if (!plan.ok) return plan;
  const excluding = (globs: readonly string[]) => [program, ...plan.args, ...globs.map(asExclusion)];
  return {
    ...allow(excluding(plan.excluded), words, context),
    filterProbe: [program, ...plan.location, ...FILTER_PROBE],
    shortcut: plan.listing && {
      probe: [program, ...plan.start, ...plan.listing],
      argv: (listing) => excluding(globsInUse(plan.excluded, listing)),
    },
  };
}
