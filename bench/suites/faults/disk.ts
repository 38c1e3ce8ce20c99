import assert from "node:assert/strict";
import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Host, textOf } from "../../harness/host.js";
import { call, FINISH, FIX_SUM, READ_SUM } from "../../harness/model.js";
import { childrenOf } from "../../harness/processes.js";
import { git, SUM } from "../../harness/repository.js";
import { delegate, SEARCH, type Stage, timeAction, timeJob, WORKER } from "../../harness/stage.js";
import { fetchAnswer, type Trial } from "./trial.js";

const DISK_BYTES = 4 * 2 ** 20;
const FULL = /space|ENOSPC|full/i;
const READ_ONLY = /read-only|EROFS/i;
const FIX = [READ_SUM, FIX_SUM, FINISH];

const mounting = (...mount: string[]) => ["bwrap", "--dev-bind", "/", "/", "--die-with-parent", ...mount];
const readSum = (root: string) => readFileSync(join(root, SUM.path), "utf8");

/** The small disk exists only in the server's own namespace, which is reached through its `/proc` entry. */
async function serveOnSmallDisk(stage: Stage, server: string[], folder: string, cwd?: string) {
  const host = await stage.serve([...mounting("--size", `${DISK_BYTES}`, "--tmpfs", folder), ...server], cwd);
  const inside = join(`/proc/${childrenOf(host.pid)[0]}/root`, folder);
  const ballast = join(inside, "ballast");
  const fill = () => assert.throws(() => writeFileSync(ballast, Buffer.alloc(DISK_BYTES + 1)), /ENOSPC/);
  return { host, inside, fill, free: () => rmSync(ballast) };
}

/** The disk fills as the model is asked for `turn`, or before the job without one. */
const fullState =
  (turn?: number): Trial =>
  async (stage, root) => {
    const { host, fill, free } = await serveOnSmallDisk(stage, WORKER, stage.state, root);
    const original = readSum(root);
    if (turn === undefined) fill();
    // A short report fits in the space that the job frees as it ends.
    const report = turn === 2 ? call("Finish", { status: "completed", summary: "Done. ".repeat(5000) }) : FINISH;
    const task = stage.assign([READ_SUM, FIX_SUM, report], (asked) => void (asked === turn && fill()));
    const result = await delegate(host, task, { mode: "write" });
    const said = [result.status, result.reason, ...result.warnings].join(" ");
    assert.match(said, FULL);
    free();
    const edited = readSum(root) !== original;
    assert.deepEqual(result.changed_files, edited ? [SUM.path] : [], `The result hides a change: ${said}`);
    if (edited) await timeAction(host, result, "undo", 1);
    else assert.notEqual(result.status, "completed", said);
    assert.equal(await git(root, "status", "--porcelain"), "");
    await timeJob(stage, host, FIX, { mode: "write" });
    return said;
  };

const fullWorkspace: Trial = async (stage, root) => {
  const { host, inside, fill, free } = await serveOnSmallDisk(stage, WORKER, root, root);
  cpSync(root, inside, { recursive: true });
  fill();
  const blocked = { ...FIX_SUM, yields: FULL };
  const result = await delegate(host, stage.assign([READ_SUM, blocked, FINISH]), { mode: "write" });
  assert.equal(result.status, "partial", result.reason);
  assert.deepEqual([result.changed_files, readdirSync(join(inside, "src"))], [[], ["sum.js"]]);
  assert.equal(readSum(inside), readSum(root));
  free();
  await timeJob(stage, host, FIX, { mode: "write" });
  assert.ok(readSum(inside).includes(SUM.fixed));
  return "The edit is refused, the file is whole, and the next job works.";
};

const readOnlyState: Trial = async (stage, root) => {
  const host = await stage.serve([...mounting("--ro-bind", stage.state, stage.state), ...WORKER], root);
  const { status, reason = "" } = await delegate(host, stage.assign(FIX), { mode: "write" });
  assert.match(reason, READ_ONLY);
  assert.equal(await git(root, "status", "--porcelain"), "");
  await host.call("deepseek_health", {});
  return `${status} ${reason}`;
};

/** A page that was paid for must not be lost without a word. */
async function assertCannotArchive(host: Host, cause: RegExp): Promise<string> {
  const reply = await host.attempt("fetch", { url: "https://example.com/unsaved" });
  const { note, error } = JSON.parse(textOf(reply));
  assert.match(String(note ?? error?.message), cause);
  return note ?? error.message;
}

const fullArchive: Trial = async (stage) => {
  const { host, fill, free } = await serveOnSmallDisk(stage, SEARCH, stage.state);
  const { _result } = await fetchAnswer(host, "before");
  fill();
  const said = await assertCannotArchive(host, FULL);
  await host.call("read_result", { result_id: _result?.result_id });
  free();
  assert.ok((await fetchAnswer(host, "unsaved"))._result);
  return said;
};

const readOnlyArchive: Trial = async (stage) => {
  const { _result } = await fetchAnswer(await stage.serve(SEARCH), "before");
  const host = await stage.serve([...mounting("--ro-bind", stage.state, stage.state), ...SEARCH]);
  const said = await assertCannotArchive(host, READ_ONLY);
  await host.call("read_result", { result_id: _result?.result_id });
  return said;
};

export const DISK_FAULTS: Record<string, Trial> = {
  "Worker: the state disk is full": fullState(),
  "Worker: it fills before an edit": fullState(1),
  "Worker: it fills after an edit": fullState(2),
  "Worker: the workspace's disk is full": fullWorkspace,
  "Worker: the state folder is read-only": readOnlyState,
  "Search: the archive's disk is full": fullArchive,
  "Search: the archive is read-only": readOnlyArchive,
};
