import { expandCommand } from "../files/edits.js";
import { scriptsOf, spellOutTest } from "../files/settings.js";
import type { Tree } from "../files/tree.js";
import { LINTER, namesTests, RUNS_TESTS, workingSteps } from "../steps.js";
import type { Check } from "../work.js";

const STARTS_SCRIPT = /\b(?:npm|pnpm|yarn|bun(?= run))(?: +(?:run|run-script|-s|--silent))* +([^\s)]+)/;
const STARTS_SEVERAL = /\b(?:run-s|npm-run-all2?) (.*)/;
/** After these, a script's name may mean another package's. */
const LEAVES_PACKAGE =
  /\bcd |\b(?:npm|pnpm|yarn)\b[^;&\n]{0,200} (?:-[Crw]|--(?:workspaces?|ws|prefix|filter|recursive|dir|cwd))(?![\w-])/;

/** The commands in the order in which they run, with each package script in the place of its first call. */
function stepsOf(script: string, scripts: ReadonlyMap<string, string>, entered = new Set<string>()): string[] {
  // The commands of a pipeline all run.
  const steps = workingSteps(spellOutTest(script).replaceAll("|", " "));
  if (LEAVES_PACKAGE.test(script)) return steps;
  return steps.flatMap((step) => {
    const called = STARTS_SEVERAL.exec(step)?.[1]?.match(/[^\s"']+/g) ?? STARTS_SCRIPT.exec(step)?.slice(1) ?? [];
    const names = called.flatMap((word) =>
      [...scripts.keys()].filter(
        (name) => name === word || (word.endsWith("*") && name.startsWith(word.replace(/\*+$/, ""))),
      ),
    );
    if (names.length === 0) return step;
    return names
      .flatMap((name) => [`pre${name}`, name, `post${name}`])
      .flatMap((name) => (entered.has(name) ? [] : stepsOf(scripts.get(name) ?? "", scripts, entered.add(name))));
  });
}

const runsTests = (step: string) => !LINTER.test(step) && RUNS_TESTS.test(step);

/** A check ends at its first failure, old or new, so the commands after the one that failed never ran. */
export async function mayHaveSkippedSteps({ command, after: { report } }: Check, tree: Tree): Promise<boolean> {
  const read = async (path: string) => (await tree.read(path)) ?? "";
  const steps = stepsOf(command, scriptsOf(await read("package.json")));
  const earlier = steps.slice(0, -1);
  if (report.failures.length > 0) return earlier.some((step) => namesTests(step) && !LINTER.test(step));
  // Only a linter or a compiler complained. Tests that reported have passed, and so stopped nothing.
  if (report.runners.length > 0) return !earlier.every(runsTests);
  const [last = ""] = steps;
  const inner = /\bmake\b/.test(last) ? await expandCommand(last, read) : last;
  return earlier.length > 0 || inner.split(/[\n;&]+/).some(runsTests);
}
