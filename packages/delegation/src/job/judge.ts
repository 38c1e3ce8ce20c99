import { type ChangeSet, type Content, sameVersion } from "@understudy/changes";
import type { Replacements, Workspace } from "@understudy/tools";
import {
  type ChangedFile,
  type Check,
  type Claim,
  type Experiment,
  type Finding,
  isLasting,
  judgeJob,
  type ReportedRun,
  type Tree,
  type Verdict,
} from "@understudy/verdict";
import { type CheckRun, titleOf } from "../checks/check-run.js";
import type { Checks } from "../checks/checks.js";
import { type Handover, storedRun } from "../records/verdict-file.js";
import type { Contract } from "../schema/contract.js";
import type { Report } from "../schema/report.js";
import { type LoggedCommand, recordsOf } from "./command-log.js";
import type { Sightings } from "./sightings.js";
import type { Unsettled } from "./unsettled.js";

const MAX_READ_CHARS = 2_000_000;

/** What stays the same while one attempt is judged, perhaps several times. */
export interface Evidence {
  contract: Contract;
  workspace: Workspace;
  checks: Checks;
  commandLog: readonly LoggedCommand[];
  sightings: Sightings;
  unsettled: Unsettled;
}

/** The tree as the worker may see it, so that no secret reaches a result by being cited. */
function treeOf(workspace: Workspace): Tree {
  let listing: ReturnType<Workspace["listFiles"]> | undefined;
  return {
    async list() {
      listing ??= workspace.listFiles({ limit: Number.POSITIVE_INFINITY });
      const listed = await listing;
      return listed.ok ? listed.paths : [];
    },
    async has(path) {
      const read = await workspace.readText(path, 0);
      return read.ok || read.code !== "not_found";
    },
    async read(path) {
      const read = await workspace.readText(path, MAX_READ_CHARS);
      return read.ok && !read.cut ? read.text : undefined;
    },
    async filesContaining(text) {
      const found = await workspace.filesContaining(text);
      return found.ok ? found.paths : [];
    },
  };
}

type Versions = Map<string, { before: Content; after: Content }>;

/** The job's changes, on top of the unsettled ones that it follows. */
function versionsOf({ changes, versions }: ChangeSet, { unsettled, workspace }: Evidence): Versions {
  const all: Versions = new Map(changes.map(({ path }) => [path, versions(path)]));
  for (const [path, before] of unsettled.originals) {
    const after = all.get(path)?.after ?? workspace.files.tree.read(path);
    if (sameVersion(before.version, after.version)) all.delete(path);
    else all.set(path, { before, after });
  }
  return all;
}

/** A link reads as its target, and a file that was not saved as empty. */
const bytesOf = ({ version, bytes }: Content) =>
  version === null ? undefined : (bytes ?? Buffer.from(version.type === "link" ? version.target : ""));

/** Undefined if a file that must be put back was not saved. */
function replacementsFor({ files }: Experiment, versions: Versions): Replacements | undefined {
  const replacements = new Map<string, NonNullable<ReturnType<Replacements["get"]>> | null>();
  for (const [path, bytes] of files) {
    const { version, bytes: saved } = versions.get(path)?.before ?? {};
    if (bytes === null) replacements.set(path, null);
    else if (version?.type === "link") replacements.set(path, { link: version.target });
    else if (version && !saved) return undefined;
    else
      replacements.set(path, { bytes: Buffer.from(bytes), mode: version?.type === "file" ? version.mode : undefined });
  }
  return replacements;
}

function claimOf({ status, summary, unresolved = [], analysis }: Report): Claim {
  // A suggested scope may name files that do not exist yet.
  const { suggested_scope: _scope, ...cited } = analysis ?? {};
  return { status, summary, unresolved, notes: Object.values(cited).flat() };
}

const requestOf = ({ objective, constraints, acceptance_criteria }: Contract) =>
  [objective, ...constraints, ...acceptance_criteria].join("\n");

/** A check's run from before the work, which for a follow-up began with the unsettled jobs. */
export function runBefore({ contract, checks, unsettled }: Evidence, run: CheckRun): ReportedRun | undefined {
  if (contract.mode !== "write") return undefined;
  const title = titleOf(run);
  return unsettled.baseline
    ? unsettled.baseline.get(title)
    : checks.baseline.runs.find((own) => titleOf(own) === title);
}

export const pairChecks = (evidence: Evidence, runs: readonly CheckRun[]): Check[] =>
  runs.map((run) => ({
    command: titleOf(run),
    before: runBefore(evidence, run),
    after: run,
    ...(run.outcome.ok && { doubt: run.outcome.doubt, wrote: run.outcome.wrote }),
  }));

/** Holds the worker's report against the changes, the checks' final runs and the record. */
export async function judge(
  evidence: Evidence,
  { report, changes, after }: { report: Report | undefined; changes: ChangeSet; after: readonly CheckRun[] },
  signal: AbortSignal,
): Promise<Verdict> {
  const { contract, workspace, checks, sightings, unsettled } = evidence;
  const { root, redactor } = workspace.files;
  const versions = versionsOf(changes, evidence);
  const files = Array.from(
    versions,
    ([path, { before, after }]): ChangedFile => ({ path, before: bytesOf(before), after: bytesOf(after) }),
  );
  const verdict = await judgeJob({
    mode: contract.mode,
    request: [...unsettled.contracts, contract].map(requestOf).join("\n"),
    mayChangeTests: contract.may_change_tests,
    allowOldFailures: contract.allow_old_failures,
    claim: report && claimOf(report),
    files,
    tree: treeOf(workspace),
    mask: redactor.mask,
    checks: pairChecks(evidence, after),
    async runExperiment(experiment) {
      const replacements = replacementsFor(experiment, versions);
      const createdFolders = new Set([...unsettled.createdFolders, ...changes.createdFolders]);
      const runs = replacements ? await checks.experiment(experiment, { replacements, createdFolders }, signal) : [];
      return runs.map((run) => (run.outcome.ok && !run.outcome.doubt ? run : undefined));
    },
    commands: recordsOf(evidence.commandLog, root),
    earlierCommands: [...sightings.earlierCommands, ...(unsettled.inheritance?.commands ?? [])],
    hasLooked: sightings.hasLooked,
    shown: sightings.text,
    earlierPaths: unsettled.earlierPaths,
    inheritance: unsettled.inheritance,
  });
  // A finding may quote a file's own bytes.
  const findings = verdict.findings.map((finding) => ({ ...finding, message: redactor.mask(finding.message) }));
  return { ...verdict, findings };
}

/** `findings` is undefined for work that was stopped before it could be judged. */
export function handoverOf({ checks, unsettled }: Evidence, findings: readonly Finding[] | undefined): Handover {
  const baseline = checks.baseline.runs.map((run) => ({ command: titleOf(run), run: storedRun(run) }));
  const lasting = findings?.filter(isLasting);
  const owed = lasting?.some(({ from }) => from) ? (unsettled.inheritance?.commands ?? []) : [];
  const commands = [...new Set([...owed, ...baseline.map(({ command }) => command)])];
  return { baseline, open: lasting && { findings: lasting, commands } };
}
