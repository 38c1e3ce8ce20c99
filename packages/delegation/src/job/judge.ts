import type { ChangeSet } from "@understudy/changes";
import type { Workspace } from "@understudy/tools";
import { findInventedCitations, judgeWork } from "@understudy/verdict";
import { type CheckRun, titleOf } from "../checks/check-run.js";
import type { Ending } from "../result/ending.js";
import { lowered } from "../result/ending.js";
import type { LiveJob } from "./live-job.js";

const MAX_NAMED_CITATIONS = 10;
const MAX_NAMESAKES = 50;
const MAX_MANIFEST_CHARS = 1_000_000;

/** Finds a cited path as it is written, or as the end of a longer one. */
function citationLookup(workspace: Workspace, { changes }: ChangeSet) {
  let everyPath: Promise<string[]> | undefined;
  const list = async () => {
    const listed = await workspace.listFiles({ limit: Number.POSITIVE_INFINITY });
    return listed.ok ? listed.paths : [];
  };
  return async (cited: string): Promise<{ lines: number } | "folder" | undefined> => {
    const isCited = (path: string) => `/${path}`.endsWith(`/${cited}`);
    if (changes.some(({ path, kind }) => kind === "deleted" && isCited(path)))
      return { lines: Number.POSITIVE_INFINITY };
    const counted = await workspace.lineCount(cited);
    if (counted.ok) return counted;
    // A folder, or a file that is refused or binary, was not made up.
    if (counted.code !== "not_found") return { lines: Number.POSITIVE_INFINITY };
    everyPath ??= list();
    const paths = await everyPath;
    const namesakes = paths.filter(isCited).slice(0, MAX_NAMESAKES);
    if (namesakes.length === 0) return paths.some((path) => path.includes(`/${cited}/`)) ? "folder" : undefined;
    const counts = await Promise.all(namesakes.map((path) => workspace.lineCount(path)));
    return { lines: Math.max(...counts.map((count) => (count.ok ? count.lines : Number.POSITIVE_INFINITY))) };
  };
}

async function citationWarnings({ report }: Ending, workspace: Workspace, changes: ChangeSet): Promise<string[]> {
  if (!report) return [];
  // A suggested scope may name files that do not exist yet.
  const { suggested_scope: _scope, ...cited } = report.analysis ?? {};
  const texts = [report.summary, ...Object.values(cited).flat()];
  const invented = await findInventedCitations(texts, citationLookup(workspace, changes));
  const named = invented.slice(0, MAX_NAMED_CITATIONS).join(", ");
  return invented.length > 0 ? [`The report cites what is not in the tree (${invented.length}): ${named}.`] : [];
}

/** The verdict also reads files that did not change, to learn what `npm test` or `make` runs. */
async function versionsOf(path: string, workspace: Workspace, changeSet: ChangeSet) {
  const { before, after } = changeSet.versions(path);
  const versions = { before: before.bytes?.toString(), after: after.bytes?.toString() };
  if (versions.before !== undefined || versions.after !== undefined) return versions;
  const read = await workspace.readText(path, MAX_MANIFEST_CHARS);
  return read.ok && !read.cut ? { before: read.text, after: read.text } : versions;
}

/** Holds the worker's claim against what happened on disk and in the checks. */
export async function judge(
  job: LiveJob,
  ending: Ending,
  { workspace, changes, after }: { workspace: Workspace; changes: ChangeSet; after: readonly CheckRun[] },
): Promise<Ending> {
  // A stopped job must end at once, but a stop that came too late to change the status excuses no claim.
  if (job.tally.spend.turns === 0 || (job.signal.aborted && ending.status !== "completed")) return ending;
  const { mode, may_change_tests } = job.contract;
  const { reasons, warnings } = await judgeWork({
    mode,
    changes: changes.changes,
    readVersions: (path) => versionsOf(path, workspace, changes),
    inScope: job.paths.inScope,
    mayChangeTests: may_change_tests,
    checks: (ending.verification ?? []).map(({ argv, exit_code, exit_code_before, summary }, index) => ({
      argv,
      exitCode: exit_code,
      exitCodeBefore: exit_code_before,
      summary,
      summaryBefore: ending.summariesBefore?.[index],
    })),
  });
  const cautions = [...(ending.warnings ?? []), ...warnings, ...(await citationWarnings(ending, workspace, changes))];
  const doubts = after.flatMap((run) =>
    run.outcome.ok && run.outcome.doubt ? `The check \`${titleOf(run)}\` proves nothing. ${run.outcome.doubt}` : [],
  );
  return lowered({ ...ending, warnings: cautions }, [...reasons, ...doubts]);
}
