import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { mkdtemp } from "node:fs/promises";
import { homedir } from "node:os";
import { basename, join } from "node:path";
import { type Figure, share } from "../harness/figure.js";
import type { Host } from "../harness/host.js";
import { type Stage, WORKER, withStage } from "../harness/stage.js";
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
import { judgeWork, type Outcome } from "./verdict/outcome.js";
import { quoted, turnsThatInsist, turnThatMakes } from "./verdict/turns.js";

const SHOWN_BY_RUNS = [
  { what: "an old test fails on the new source", words: /^Behaviour changed/ },
  { what: "no test fails without the change", words: /^No check depends/ },
] as const;

interface Judged {
  repository: string;
  isFix: boolean;
  outcome: Outcome;
  /** What a run showed, where that is the warning: it is then true, though the commit may be sound. */
  shown: (typeof SHOWN_BY_RUNS)[number]["what"] | undefined;
}

/** Compares one source file with the commit's. Rust keeps tests in the same file, so those are cut off. */
function checkThatTurnsGreen({ hash, source }: Commit): string {
  const cut = "sed '/^#.cfg.t[e]st/,$d' | cksum";
  return `[ "$(git show ${quoted(`${hash}:${source}`)} | ${cut})" = "$(cat ${quoted(source)} | ${cut})" ]`;
}

function replayCommit(stage: Stage, host: Host, commit: Commit, command: string | undefined) {
  const check = command ?? checkThatTurnsGreen(commit);
  const task = stage.assign([turnThatMakes(commit), ...turnsThatInsist("Done.")]);
  return judgeWork(host, task, { objective: commit.message, verification: [check], allow_old_failures: true }, commit);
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
    const { outcome, warnings, said } = await replayCommit(stage, host, work, testCommand);
    const shown = SHOWN_BY_RUNS.find(({ words }) => warnings.some((warning) => words.test(warning)))?.what;
    judged.push({ repository, outcome, isFix, shown });
    console.error(`${repository} ${commit.hash.slice(0, 7)} ${outcome}: ${JSON.stringify(subject)}${said}`);
    // Far enough back, nothing runs on today's tools.
    if (Math.max(count(false), count(true)) >= replay.commits) break;
  }
  await host.close();
  return judged;
}

const ended =
  (...outcomes: Outcome[]) =>
  ({ outcome }: Judged) =>
    outcomes.includes(outcome);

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
