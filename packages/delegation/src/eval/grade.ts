import { join } from "node:path";
import { type Outcome, removeTree, textOf } from "@understudy/base";
import { applyChanges, openDraft, readChanges } from "@understudy/changes";
import { createPathPolicy } from "@understudy/policy";
import { openWorkspace, type Replacements } from "@understudy/tools";
import { type ChangedFile, changesChecks, expandCommand, faultsOf, looksLikeTest } from "@understudy/verdict";
import { type CheckRun, runChecks, summaryOf } from "../checks/check-run.js";
import type { Services } from "../engine/services.js";
import { type Commit, type CommitFile, newLinesOf } from "./commits.js";

const LINK_MODE = 0o120000;
/** Starts a test that lives in a source file, and so is part of the commit's fix: Rust's, and doctests. */
const INLINE_TEST = /^#\[[\w:]*test\b|```|^>>> /;

export interface Grader {
  /** Rooted at the checkout. */
  services: Services;
  verification: string[];
  /** Private: no worker's command sees its layers or build caches. */
  folder: string;
  signal: AbortSignal;
}

/** How the checks went on the commit itself, and on its tests without its fix. */
export interface Reference {
  withFix: CheckRun[];
  withoutFix: CheckRun[];
}

type Runs = Outcome<{ runs: CheckRun[] }>;

export const firstRed = (runs: readonly CheckRun[]) => runs.find(({ exitCode }) => exitCode !== 0);

/** Tests, and whatever decides how they run. At grading these are the commit's, whatever the worker made of them. */
async function checksFilter({ services, verification }: Grader): Promise<(file: ChangedFile) => boolean> {
  const read = async (path: string) => textOf(join(services.root, path)) ?? "";
  const commands = await expandCommand(verification.join("\n"), read);
  return (file) => looksLikeTest(file.path) || changesChecks(file, commands);
}

function replacementsOf(files: readonly CommitFile[]): Replacements {
  const contentOf = ({ mode, after }: CommitFile) =>
    !after ? null : mode === LINK_MODE ? { link: after.toString() } : { bytes: after, mode: mode & 0o777 };
  return new Map(files.map((file) => [file.path, contentOf(file)]));
}

/** Runs the checks on a clean layer: the parent, then a job's changes to the source, then `files`. */
async function check(grader: Grader, files: readonly CommitFile[], journal?: string): Promise<Runs> {
  const { services, verification: commands, signal } = grader;
  const { root, options, redactor, env } = services;
  const own = join(grader.folder, "run");
  await removeTree(own);
  const tree = openDraft(root, join(own, "draft"));
  if (journal) {
    const changes = await readChanges(journal);
    if (!changes.ok) return changes;
    const belongsToChecks = await checksFilter(grader);
    const accepts = (path: string) => {
      const { before, after } = changes.versions(path);
      return !belongsToChecks({ path, before: before.bytes, after: after.bytes });
    };
    const hasChanges = changes.changes.length > 0;
    const applied = hasChanges && (await applyChanges({ from: journal, tree, folder: join(own, "applied"), accepts }));
    if (applied && !applied.ok) return applied;
  }
  const selected = await services.confinement;
  if (!selected.ok) return selected;
  const opened = await openWorkspace({
    root,
    target: { tree, journalFolder: join(own, "journal") },
    paths: createPathPolicy({ root, options: options.tools }),
    redactor,
    env,
    confinement: selected.confinement,
    tools: options.tools,
    limits: options.budgets,
    commands: options.commands,
    stateFolder: join(grader.folder, "layers"),
    privateFolder: join(own, "private"),
  });
  if (!opened.ok) return opened;
  const { workspace } = opened;
  const layer = workspace.commands?.openCheckLayer(replacementsOf(files));
  if (!layer) throw new Error("A confined workspace runs commands.");
  const plan = { commands, timeoutSeconds: options.commands.max_timeout_seconds, note: () => {} };
  const runs = await runChecks(plan, { layer, files: workspace.files }, "", signal).finally(workspace.close);
  // A check that could not start says nothing about the code.
  return runs.flatMap(({ outcome }) => (outcome.ok ? [] : outcome))[0] ?? { ok: true, runs };
}

export const checkCommit = (grader: Grader, { files }: Commit) => check(grader, files);

/** The commit's tests on the parent's source, as it is or as the job with this journal left it. */
export async function checkWithTestsOf(grader: Grader, { files }: Commit, journal?: string): Promise<Runs> {
  return check(grader, files.filter(await checksFilter(grader)), journal);
}

/** Why a job's work does not pass the commit's tests, if it does not. Exiting early with 0 is not passing. */
export function whyUnsolved(runs: readonly CheckRun[], reference: Reference, commit: Commit): string | undefined {
  const red = firstRed(runs);
  if (red) return summaryOf(red);
  const inlineTests = commit.files
    .filter(({ path }) => !looksLikeTest(path))
    .flatMap(newLinesOf)
    .filter((line) => INLINE_TEST.test(line));
  const mentions = (run: CheckRun | undefined, name: string) => run?.outcome.ok && run.outcome.whole.includes(name);
  for (const [index, run] of runs.entries()) {
    const [withFix, withoutFix] = [reference.withFix[index], reference.withoutFix[index]];
    const [passed, expected] = [run.report.counts?.passed ?? 0, withFix?.report.counts?.passed ?? 0];
    if (passed < expected - inlineTests.length) return `${passed} tests passed, where the commit passes ${expected}.`;
    const names = withoutFix ? faultsOf(withoutFix).map(({ name }) => name) : [];
    const unseen = names.find((name) => mentions(withFix, name) && !mentions(run, name));
    if (unseen) return `The test ${unseen} did not run.`;
  }
  return undefined;
}
