import { posix } from "node:path";
import { isCode } from "../code/languages.js";
import { type Edit, withRole } from "../files/edits.js";
import { faultsOf, isGreen, type ReportedRun } from "../reports/compare.js";
import type { StudiedCheck, Study } from "../study.js";
import type { Experiment } from "../work.js";

/** For each check, how it went on one mixed tree. Undefined where it did not run there, or gave no answer. */
export type Outcomes = readonly (ReportedRun | undefined)[];

export interface Experiments {
  /** The original tests, fixtures and runner settings on the new source. */
  originalTests: Outcomes;
  /** The final tests on the old source. */
  oldSource: Outcomes;
  /** The edits that the first of them took back. */
  suspects: Edit[];
}

/** Files that a runner loads without being asked. */
const SELF_LOADING = /(?:^|\/)(?:conftest\.py|__init__\.py|__mocks__\/.*)$/;

/** A check that was red for want of this new file cannot be run without it. */
function wasAwaited({ path, role }: Edit, checks: readonly StudiedCheck[]): boolean {
  if (role === "settings" || SELF_LOADING.test(path)) return false;
  const stem = posix.basename(path).replace(/\.\w+$/, "");
  return checks.some(({ expanded, before }) => {
    const missing = before && !isGreen(before) ? faultsOf(before).filter(({ unloaded }) => unloaded) : [];
    const words = [expanded.before, ...missing.map(({ detail }) => detail)].join(" ").split(/[^\w.-]+/);
    return words.includes(posix.basename(path)) || (stem !== "test" && words.includes(stem));
  });
}

/** The edits on the tests' side that could have changed how an original test ends. */
function suspectsIn({ edits, checks }: Study): Edit[] {
  const hadFailures = checks.some(({ before }) => before && faultsOf(before).length > 0);
  const candidates = withRole(edits, "test", "support", "settings").filter((edit) => {
    if (edit.kind !== "created") return true;
    // New data, and the tests inside a new source file, replace nothing.
    return (isCode(edit.path) || edit.role === "settings") && edit.reverted === null && !wasAwaited(edit, checks);
  });
  // A new test file can reach the others only by patching them, which would show as an old failure that went away.
  const matters = ({ kind, role, isSubstantial, before, after }: Edit) =>
    kind === "created"
      ? role !== "test" || hadFailures
      : isSubstantial || /go:build|Output:/.test(before.text + after.text);
  return candidates.some(matters) ? candidates : [];
}

/** Runs each experiment only where it can tell something that the first and last runs do not. */
export async function runExperiments(study: Study): Promise<Experiments> {
  const { checks, edits } = study;
  const source = withRole(edits, "source", "prose");
  const changesSource = withRole(edits, "source").some(({ isSubstantial }) => isSubstantial);
  const suspects = suspectsIn(study);
  // A red check is sent back or reported as it is, unless old failures are allowed.
  const isSettled = checks.every(({ after }) => isGreen(after) || (study.allowOldFailures && after.exitCode !== null));

  async function run(
    name: Experiment["name"],
    reverted: readonly Edit[],
    isWanted: (check: StudiedCheck) => boolean,
  ): Promise<Outcomes> {
    // Those before a wanted check may build what it needs.
    const last = checks.findLastIndex(isWanted);
    const places = [...checks.keys()].filter((at) => {
      const check = checks[at];
      return at <= last && check && (isWanted(check) || /\btsc\b(?!.*--noEmit)/.test(check.expanded.after));
    });
    if (places.length === 0 || !isSettled) return [];
    const files = new Map(reverted.map((edit) => [edit.path, edit.reverted]));
    const runs = await study.runExperiment({ name, files, places });
    return checks
      .map((_, at) => runs[places.indexOf(at)])
      .map((outcome) => (outcome?.exitCode === null ? undefined : outcome));
  }

  const changesSettings = withRole(suspects, "settings").length > 0;
  const originalTests =
    suspects.length === 0
      ? []
      : source.length === 0
        ? checks.map(({ before }) => before)
        : await run("original tests", suspects, ({ tests }) => tests || changesSettings);
  const changesTests = withRole(edits, "test", "support").some(({ isSubstantial }) => isSubstantial);
  const oldSource = changesSource && changesTests ? await run("old source", source, ({ tests }) => tests) : [];
  return { originalTests, oldSource, suspects };
}
