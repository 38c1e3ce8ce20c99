import type { ChangeSet, FileChange } from "@understudy/changes";
import type { Redactor } from "@understudy/policy";
import { maskChanges } from "@understudy/tools";
import type { JobResult } from "../schema/result.js";
import { type Grouping, groupByFolder } from "./groups.js";
import { sampleEdits } from "./samples.js";

const MAX_INLINE_DIFF_CHARS = 3000;

type ChangeFields = Pick<
  JobResult,
  | `${"changed" | "created" | "deleted"}_files`
  | "changed_by_commands"
  | "not_undoable"
  | "diff_stat"
  | "diff"
  | "diff_samples"
>;

function groupedStat(changeSet: ChangeSet, { groups }: Grouping): string {
  const kinds = new Map(changeSet.changes.map(({ path, kind }) => [path, kind]));
  const total = (paths: readonly string[]) => {
    const sum = (key: "insertions" | "deletions") =>
      paths.reduce((n, path) => n + (changeSet.lineCounts(path)?.[key] ?? 0), 0);
    return `+${sum("insertions")} -${sum("deletions")}`;
  };
  const rows = Array.from(groups, ([glob, paths]) => {
    const counts = (["modified", "created", "deleted"] as const).flatMap((kind) => {
      const count = paths.filter((path) => kinds.get(path) === kind).length;
      return count > 0 ? `${count} ${kind}` : [];
    });
    return `${glob} (${counts.join(", ")}) | ${total(paths)}`;
  });
  return [...rows, `${kinds.size} files changed, ${total([...kinds.keys()])}`].join("\n");
}

export function describeChanges(unmasked: ChangeSet, redactor: Redactor): ChangeFields {
  const changeSet = maskChanges(unmasked, redactor);
  const { changes } = changeSet;
  const paths = (wanted: (change: FileChange) => boolean) => changes.filter(wanted).map(({ path }) => path);
  const notUndoable = paths(({ undoable }) => !undoable);
  const grouping = groupByFolder(paths(() => true));
  const isGrouped = grouping.groups.size > 0;
  const diff = !isGrouped && unmasked.diff().length < MAX_INLINE_DIFF_CHARS ? changeSet.diff() : undefined;
  const fileDiffs = () =>
    paths(({ kind }) => kind !== "deleted").map((path): [string, string] => [path, changeSet.diffOf(path)]);
  return {
    changed_files: paths(({ kind }) => kind === "modified"),
    created_files: paths(({ kind }) => kind === "created"),
    deleted_files: paths(({ kind }) => kind === "deleted"),
    changed_by_commands: paths(({ byCommand }) => byCommand),
    not_undoable: notUndoable.length > 0 ? notUndoable : undefined,
    diff_stat: isGrouped ? groupedStat(changeSet, grouping) : changeSet.diffStat(),
    diff: diff || undefined,
    diff_samples:
      (diff === undefined && sampleEdits(fileDiffs(), (path) => isGrouped && grouping.singles.has(path))) || undefined,
  };
}
