import { type CallOrder, failure, type Outcome } from "@understudy/base";
import { type FileChange, readChanges, type UndoReport, undoChanges } from "@understudy/changes";
import { toWorkspacePath } from "@understudy/policy";
import { maskChanges, type Workspace } from "@understudy/tools";

/** What the sandbox's tools and commands have changed. Each method waits for the calls under way. */
export interface History {
  /** The files whose change stands, sorted by path. */
  changes(): Promise<FileChange[]>;
  /** Those changes as a unified diff, masked: all of them, or those at or under `path`. */
  diff(path?: string): Promise<string>;
  /** Restores each changed file, or those named, unless someone has changed it since. */
  undo(paths?: readonly string[]): Promise<Omit<UndoReport, "skipped">>;
}

function unwrap<Value>(outcome: Outcome<Value>): Value {
  if (outcome.ok) return outcome;
  throw Object.assign(new Error(outcome.message), { code: outcome.code });
}

export function createHistory(
  workspace: Workspace,
  afterAll: CallOrder["alone"],
): History & { close(): Promise<void> } {
  const { root, journalFolder: folder, files } = workspace;
  const inside = (path: string) => unwrap<{ path: string }>(toWorkspacePath(root, path)).path;
  let isClosed = false;
  const whileOpen = <Value>(work: () => Promise<Value>) =>
    afterAll(() =>
      isClosed ? unwrap<Value>(failure("closed", "The sandbox is closed, and its history is gone.")) : work(),
    );

  async function standing() {
    const changeSet = unwrap(await readChanges(folder));
    return { changeSet, paths: new Set(changeSet.standing) };
  }

  return {
    changes: () =>
      whileOpen(async () => {
        const { changeSet, paths } = await standing();
        return changeSet.changes.filter(({ path }) => paths.has(path));
      }),
    diff: (path = ".") =>
      whileOpen(async () => {
        const { changeSet, paths } = await standing();
        const wanted = inside(path);
        const chosen = [...paths].filter((each) => wanted === "." || `${each}/`.startsWith(`${wanted}/`));
        return chosen.map(maskChanges(changeSet, files.redactor).diffOf).join("");
      }),
    undo: (paths) =>
      whileOpen(async () => {
        if (files.writes.count === 0) return { restored: [], conflicts: [], not_undoable: [] };
        const { restored, conflicts, not_undoable } = unwrap(
          await undoChanges({ folder, root, paths: paths?.map(inside) }),
        );
        return { restored, conflicts, not_undoable };
      }),
    close: () =>
      afterAll(() => {
        isClosed = true;
        return workspace.close();
      }),
  };
}
