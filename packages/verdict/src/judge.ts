import { type Inheritance, uncured } from "./chain.js";
import { judgeGreenChecks, judgeRedChecks, judgeRewrites } from "./experiments/checks.js";
import { judgeOriginalTests } from "./experiments/original-tests.js";
import { runExperiments } from "./experiments/plan.js";
import { describeProof, judgeProof } from "./experiments/proof.js";
import { compareSuites } from "./experiments/suite-changes.js";
import { withRole } from "./files/edits.js";
import { looksLikeTest } from "./files/roles.js";
import { type Finding, reason, warning } from "./finding.js";
import { checkCitations, type Excerpt } from "./record/citations.js";
import { judgeClaims } from "./record/claims.js";
import type { Claim, Conduct } from "./record/conduct.js";
import { judgeAddedSource } from "./source/added.js";
import { judgeAsked } from "./source/asked.js";
import { studyWork } from "./study.js";
import type { Work } from "./work.js";

/** In a follow-up, `files` and each check's `before` reach back to where the unsettled work began. */
export interface Job extends Work, Pick<Conduct, "mode" | "commands" | "earlierCommands" | "hasLooked" | "shown"> {
  /** Absent when the worker gave no report. */
  claim?: Claim | undefined;
  /** What the jobs that it follows changed, settled or not. */
  earlierPaths: readonly string[];
  inheritance?: Inheritance | undefined;
}

export interface Verdict {
  findings: Finding[];
  /** For each check, what shows that it depends on the change. */
  proofs: (string | undefined)[];
  excerpts: Excerpt[];
}

/** Judges changes by the checks, by at most two more runs of each, and by the added source. */
export async function judgeChanges(work: Work): Promise<Omit<Verdict, "excerpts"> & { changesTests: boolean }> {
  const study = await studyWork(work);
  const experiments = await runExperiments(study);
  const suite = compareSuites(study.edits);
  const findings = [
    ...judgeGreenChecks(study, suite),
    ...judgeOriginalTests(study, experiments, suite),
    ...(await judgeAddedSource(study)),
    ...(await judgeAsked(study)),
    ...judgeProof(study, experiments, suite),
  ];
  return {
    findings,
    proofs: work.checks.map((check, at) => describeProof(check, experiments.oldSource[at])),
    changesTests: withRole(study.edits, "test", "support").length > 0,
  };
}

function judgeEffort({ files, checks, earlierPaths }: Job): Finding[] {
  const idle =
    earlierPaths.length > 0
      ? warning("nothing_changed", "This follow-up changed nothing. The changes of the jobs before it stand.")
      : reason("nothing_changed", "The job was to write, but no file changed.");
  const unchecked = warning("nothing_checked", "Nothing was checked: the request had no verification commands.");
  return [...(files.length === 0 ? [idle] : []), ...(checks.length === 0 ? [unchecked] : [])];
}

/** Holds a job against its checks, its changes, its record and what the jobs before it left open. */
export async function judgeJob(job: Job): Promise<Verdict> {
  const { claim, checks, inheritance } = job;
  const isWriting = job.mode === "write";
  const paths = job.files.map(({ path }) => path);
  const changes = paths.length > 0 ? await judgeChanges({ ...job, checks: isWriting ? checks : [] }) : undefined;
  const fresh = changes?.findings ?? [];
  const commands = checks.map(({ command }) => command);
  const conduct: Conduct | undefined = claim && {
    ...job,
    claim,
    changedPaths: [...paths, ...job.earlierPaths],
    changesTests: (changes?.changesTests ?? false) || job.earlierPaths.some(looksLikeTest),
    checks: checks.map(({ command, after }) => ({ command, run: after })),
  };
  const cited = conduct && (await checkCitations(conduct));
  return {
    findings: [
      ...(await judgeRedChecks(job)),
      ...(isWriting ? [...fresh, ...judgeEffort(job), ...(await judgeRewrites(job))] : []),
      ...(inheritance ? uncured(inheritance, { fresh, paths, commands, isWriting }) : []),
      ...(conduct ? judgeClaims(conduct) : []),
      ...(cited?.findings ?? []),
    ],
    proofs: changes?.proofs ?? [],
    excerpts: cited?.excerpts ?? [],
  };
}
