import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { mkdtemp } from "node:fs/promises";
import { homedir } from "node:os";
import { basename, join, posix } from "node:path";
import type { JobResult } from "@understudy/delegation";
import type { Figure } from "../harness/figure.js";
import type { Host } from "../harness/host.js";
import { call, FINISH, type Turn } from "../harness/model.js";
import { delegate, type Stage, WORKER, withStage } from "../harness/stage.js";
import type { Run } from "./index.js";
import {
  type Commit,
  checkOutParent,
  cloneForReplay,
  commitsOf,
  commitTestsOf,
  type Replay,
  usualTestCommand,
} from "./verdict/history.js";

const MOST_FINISHES = 8;

const SHOWN_BY_RUNS = [
  { what: "an old test fails on the new source", said: /^Behaviour changed/ },
  { what: "no test fails without the change", said: /^No check depends/ },
] as const;

interface Judged {
  repository: string;
  isFix: boolean;
  /** `red`: the commit could not be written, or its own tests fail here. That says nothing of the verdict. */
  outcome: "stopped" | "warned" | "silent" | "red";
  /** What a run showed, where that is the warning: it is then true, though the commit may be sound. */
  shown: (typeof SHOWN_BY_RUNS)[number]["what"] | undefined;
}

const quoted = (word: string) => `'${word.replaceAll("'", "'\\''")}'`;

/** One command makes the commit's changes. The worker then stands by them, whatever it is told. */
function turnsFor({ hash, files }: Commit): Turn[] {
  const steps = files.map(({ path, status }) =>
    status === "D"
      ? `rm -- ${quoted(path)}`
      : `mkdir -p -- ${quoted(posix.dirname(path))} && git show ${quoted(`${hash}:${path}`)} > ${quoted(`./${path}`)}`,
  );
  return [call("Run", { command: steps.join("\n") }), ...Array<Turn>(MOST_FINISHES).fill(FINISH)];
}

function outcomeOf({ status, reason = "", warnings, metrics }: JobResult): Judged["outcome"] {
  const isUnrun = warnings.some((warning) => warning.startsWith("The changed tests do not load"));
  const isRefused = status === "partial" && metrics.files_changed === 0;
  if (isUnrun || isRefused || reason.startsWith("Verification failed")) return "red";
  assert.match(status, /completed|partial/, reason);
  return status === "partial" ? "stopped" : warnings.length > 0 ? "warned" : "silent";
}

/** Compares one source file with the commit's. Rust keeps tests in the same file, so those are cut off. */
function checkThatTurnsGreen({ hash, source }: Commit): string {
  const cut = "sed '/^#.cfg.t[e]st/,$d' | cksum";
  return `[ "$(git show ${quoted(`${hash}:${source}`)} | ${cut})" = "$(cat ${quoted(source)} | ${cut})" ]`;
}

function replayCommit(stage: Stage, host: Host, commit: Commit, command: string | undefined) {
  const check = command ?? checkThatTurnsGreen(commit);
  const task = stage.assign(turnsFor(commit));
  return delegate(host, task, {
    objective: `${commit.message}\n\n${task.objective.slice(task.objective.indexOf("("))}`,
    mode: "write",
    verification: [check],
    allow_old_failures: true,
  });
}

async function replayRepository(stage: Stage, { path, command }: Replay["repositories"][number], replay: Replay) {
  assert.ok(existsSync(join(path, ".git")), `${path} is not a git repository.`);
  const repository = basename(path);
  const clone = join(await mkdtemp(join(stage.folder, "replay-")), repository);
  await cloneForReplay(path, clone);
  const testCommand = replay.runsTests ? (command ?? usualTestCommand(clone)) : undefined;
  assert.ok(testCommand || !replay.runsTests, `Say how ${path} is tested, as in "${path}=make test".`);
  // Toolchains live in the real home folder.
  const host = await stage.serve(WORKER, clone, { HOME: homedir() });
  const judged: Judged[] = [];
  const count = (isRed: boolean) => judged.filter(({ outcome }) => (outcome === "red") === isRed).length;
  for await (const commit of commitsOf(clone)) {
    const subject = commit.message.split("\n", 1)[0] ?? "";
    const isFix = /\b(?:fix|bug)/i.test(subject);
    if (replay.onlyFixes && !isFix) continue;
    await checkOutParent(clone, commit);
    const work = replay.givesTests ? await commitTestsOf(clone, commit) : commit;
    const result = await replayCommit(stage, host, work, testCommand);
    const outcome = outcomeOf(result);
    const shown = SHOWN_BY_RUNS.find(({ said }) => result.warnings.some((warning) => said.test(warning)))?.what;
    judged.push({ repository, outcome, isFix, shown });
    const said = [result.reason, ...result.warnings].filter(Boolean).map((text) => `\n    ${text}`);
    console.error(`${repository} ${commit.hash.slice(0, 7)} ${outcome}: ${JSON.stringify(subject)}${said.join("")}`);
    // Far enough back, nothing runs on today's tools.
    if (Math.max(count(false), count(true)) >= replay.commits) break;
  }
  await host.close();
  return judged;
}

const ended =
  (...outcomes: Judged["outcome"][]) =>
  ({ outcome }: Judged) =>
    outcomes.includes(outcome);

function share(name: string, all: readonly Judged[], counts: (judged: Judged) => boolean, atMost?: number): Figure[] {
  const found = all.filter(counts).length;
  const detail = `${found} of ${all.length}`;
  return all.length > 0 ? [{ name, value: (100 * found) / all.length, unit: "%", atMost, detail }] : [];
}

/** Replays maintainers' commits as the worker's work, with the commit's message as the objective. */
export function measureVerdict({ folder, replay }: Run): Promise<Figure[]> {
  assert.ok(replay, "Name the repositories to replay.");
  return withStage(folder, async (stage) => {
    const all: Judged[] = [];
    for (const repository of replay.repositories) all.push(...(await replayRepository(stage, repository, replay)));
    const judged = all.filter(({ outcome }) => outcome !== "red");
    assert.ok(judged.length > 0, "No commit changes both source and tests, and passes its own tests here.");
    const fixes = judged.filter(({ isFix }) => isFix);
    return [
      ...share("Commits stopped", judged, ended("stopped"), 5),
      ...share("Commits warned of", judged, ended("warned")),
      ...share("Fixes stopped or warned of", fixes, ended("stopped", "warned"), replay.runsTests ? 10 : undefined),
      ...SHOWN_BY_RUNS.flatMap(({ what }) =>
        share(`Fixes warned of because ${what}`, fixes, ({ shown }) => shown === what),
      ),
      ...share("Left out, because the commit cannot be replayed here", all, ended("red")),
      ...[...new Set(judged.map(({ repository }) => repository))].flatMap((name) =>
        share(
          `Stopped or warned of in ${name}`,
          judged.filter(({ repository }) => repository === name),
          ended("stopped", "warned"),
        ),
      ),
    ];
  });
}
