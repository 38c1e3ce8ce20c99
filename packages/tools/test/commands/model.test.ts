import { existsSync, readlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { applyChanges, openDraft, openTree, redoChanges, undoChanges } from "@understudy/changes";
import { expect, test } from "vitest";
import { ALL, commitAll, describeEach, makeFolder, openRunner } from "./fixtures.js";
import { createDice, runBare, TOP_NAMES } from "./model-steps.js";

/** Each of these once found a fault. For a longer search: `UNDERSTUDY_SEEDS=1-200`. */
const SEEDS = (process.env.UNDERSTUDY_SEEDS ?? "3,10,47").split(",").flatMap((range) => {
  const [first, last = first] = range.split("-").map(Number);
  return Array.from({ length: last - first + 1 }, (_, index) => first + index);
});
const STEPS = 40;

/** Each file's mode and text, and each link's target. */
function filesIn(tree, paths = [...TOP_NAMES, "ignored"]) {
  const entries = paths.flatMap((path) => {
    const stats = tree.stat(path);
    if (!stats) return [];
    if (stats.isSymbolicLink()) return [[path, `-> ${readlinkSync(tree.locate(path))}`]];
    if (stats.isFile()) return [[path, `${(stats.mode & 0o777).toString(8)}\n${tree.read(path).bytes}`]];
    const inner = tree.list(path).map((name) => `${path}/${name}`);
    return Object.entries(filesIn(tree, inner));
  });
  return Object.fromEntries(entries);
}

const changed = (one, other) =>
  Object.keys({ ...one, ...other })
    .filter((path) => one[path] !== other[path])
    .sort();
const only = (files, paths) => Object.fromEntries(paths.map((path) => [path, files[path]]));
const userLines = (files) =>
  new Set(
    Object.values(files)
      .join("\n")
      .match(/user-\d+/g),
  );
const lost = (before, after) => [...userLines(before)].filter((line) => !userLines(after).has(line));

/** A user, a job in place and an isolated job, all on one project. */
async function createWorld(name, seed, log) {
  const dice = createDice(seed);
  const root = commitAll(makeFolder({ ".gitignore": "/ignored\n/check.sh\n", ...dice.firstFiles() }));
  const [state, real] = [makeFolder(), openTree(root)];
  let count = 0;
  const newPlace = () => join(state, String(count++));
  /** Of the writes to the user's folder. `taken` are the user's lines that the job meant to remove. */
  const journals = [];
  const newJournal = () => {
    journals.push({ folder: newPlace(), taken: new Set() });
    return journals.at(-1);
  };

  async function openJob(isIsolated) {
    const tree = isIsolated ? openDraft(root, newPlace()) : real;
    const journal = isIsolated ? { folder: newPlace(), taken: new Set() } : newJournal();
    const target = { tree, journalFolder: journal.folder };
    const opened = await openRunner(name, root, { target, stateFolder: join(state, "layers") });
    return { ...opened, tree, journal, isIsolated };
  }
  const jobs = { inPlace: await openJob(false), isolated: await openJob(true) };

  function userEdits() {
    const script = dice.below(12) === 0 ? dice.pick(["git checkout -- .", "git add -A"]) : dice.edits("user", 3);
    log(`user:\n${script}`);
    const before = filesIn(real);
    runBare(root, script);
    for (const line of lost(before, filesIn(real))) spare.add(line);
  }

  /** Undo may remove a line that the user has deleted elsewhere, or that was copied. */
  const spare = new Set();
  function noteCopies(files) {
    const lines =
      Object.values(files)
        .join("\n")
        .match(/user-\d+/g) ?? [];
    for (const [index, line] of lines.entries()) if (lines.indexOf(line) < index) spare.add(line);
  }

  /** Notes what a job's step removed, and gives the paths that it changed. */
  function account(job, before, realBefore) {
    const after = filesIn(job.tree);
    if (job.isIsolated) expect(filesIn(real), "an isolated job leaves the folder alone").toEqual(realBefore);
    // A draft that removes its folder uncovers a file that the user has put there since.
    const isUncovered = (path) => job.isIsolated && !before[path] && !job.tree.patch().has(path);
    const paths = changed(before, after).filter((path) => !isUncovered(path));
    noteCopies(after);
    if (paths.length > 0) job.journal.wentOn = job.journal.wasUndone;
    for (const line of lost(only(before, paths), only(after, paths))) job.journal.taken.add(line);
    return paths;
  }

  /** With a `meeting`, the user edits while the command waits, either before its writes or after them. */
  async function command(job, meeting) {
    const [script, id] = [dice.edits("job_", 4), count++];
    const scratch = (what) => join(job.runner.scratch().folder, `${what}-${id}`);
    const look = `mkdir "$TMPDIR/seen-${id}"; cp -a ${TOP_NAMES.join(" ")} "$TMPDIR/seen-${id}"`;
    const pause = `: > "$TMPDIR/ready-${id}"; until [ -e "$TMPDIR/go-${id}" ]; do sleep 0.01; done`;
    const parts = { early: [pause, script], late: [script, pause] }[meeting] ?? [script];
    log(`command, ${meeting ?? "alone"}:\n${script}`);
    const atStart = filesIn(job.tree);
    const source = filesIn(job.tree, TOP_NAMES);
    let realBefore = filesIn(real);
    let before = atStart;
    const running = job.shell([look, ...parts, "true"].join("\n"));
    if (meeting) {
      while (!existsSync(scratch("ready"))) await Promise.race([running, sleep(2)]);
      userEdits();
      [before, realBefore] = [filesIn(job.tree), filesIn(real)];
      writeFileSync(scratch("go"), "");
    }
    const { landed, takenBack } = await running;
    log(JSON.stringify({ landed, takenBack }));

    const seen = openTree(scratch("seen"));
    expect(filesIn(seen, TOP_NAMES), "a command sees the tree as it is").toEqual(source);
    const written = account(job, before, realBefore);
    expect(written, "it reports what landed").toEqual(landed);
    const theirs = [...changed(atStart, before), "ignored/a"];
    expect(
      written.filter((path) => theirs.includes(path)),
      "the user's files stay theirs",
    ).toEqual([]);
    // An overlay shows the user's later edits to a running command, and a mirror does not.
    if (meeting === "early") return;
    runBare(seen.root, script);
    const bare = filesIn(seen, TOP_NAMES);
    const excused = meeting ? [...theirs, ...takenBack.map(({ path }) => path)] : [];
    const due = changed(source, bare).filter((path) => !excused.includes(path));
    expect(only(filesIn(job.tree), written), "what lands is what a bare run gives").toEqual(only(bare, due));
  }

  /** The model decides from what it has read, and the user may save in between. */
  async function fileTool(job) {
    const [file_path, other, line] = [dice.place(), dice.place(), dice.line("job_")];
    const read = await job.call("Read", { file_path });
    const known = read.text.match(/(?:user|job_)-\d+/g) ?? [];
    if (dice.below(3) === 0) userEdits();
    const [before, realBefore] = [filesIn(job.tree), filesIn(real)];
    const [tool, input] = dice.pick([
      ["Write", { file_path, content: `${line}\n` }],
      ["Edit", { file_path, old_string: dice.pick(known) ?? line, new_string: line }],
      ["Edit", { file_path, old_string: known[0] ?? line, new_string: `${line}\n${known[0]}` }],
      ["Delete", { file_path }],
      ["Move", { from: file_path, to: other }],
    ]);
    const { error, text } = await job.call(tool, input);
    log(`${tool} ${JSON.stringify(input)}: ${text}`);
    const written = account(job, before, realBefore);
    if (error) expect(written, "a refused call changes nothing").toEqual([]);
    const unseen = lost(before, filesIn(job.tree)).filter((each) => !known.includes(each));
    if (tool !== "Delete") expect(unseen, "a tool overwrites only what the model has read").toEqual([]);
  }

  async function restore(action, { folder, taken }) {
    const before = filesIn(real);
    const report = await (action === "undo" ? undoChanges : redoChanges)({ folder, root });
    log(`${action} ${folder}: ${JSON.stringify(report)}`);
    if (report.code === "no_journal") return { restored: [], conflicts: [] };
    expect(report).toMatchObject({ ok: true, skipped: [], not_undoable: [] });
    const after = filesIn(real);
    expect(changed(before, after), "it reports what it restored").toEqual(report.restored);
    return { ...report, lost: lost(before, after).filter((line) => action === "undo" || !taken.has(line)) };
  }

  /** An undo can be redone, and a redo undone, to the byte. */
  async function undoOrRedo(action) {
    const journal = dice.pick(journals.slice(-3));
    // Only a sandbox writes after an undo, and it has no redo.
    if (action === "redo" && journal.wentOn) return;
    journal.wasUndone = true;
    const before = filesIn(real);
    noteCopies(before);
    const { restored, lost = [] } = await restore(action, journal);
    expect(
      lost.filter((line) => !spare.has(line)),
      `${action} loses no line of the user's`,
    ).toEqual([]);
    if (restored.length === 0 || dice.below(2) === 0) return;
    const [there, back] = action === "undo" ? [undoChanges, redoChanges] : [redoChanges, undoChanges];
    const spec = { folder: journal.folder, root, paths: restored };
    const after = filesIn(real);
    await back(spec);
    expect(only(filesIn(real), restored)).toEqual(only(before, restored));
    await there(spec);
    expect(filesIn(real)).toEqual(after);
  }

  async function apply() {
    const { journal: from } = jobs.isolated;
    await reopen("isolated");
    const journal = Object.assign(newJournal(), { taken: from.taken });
    const before = filesIn(real);
    const outcome = await applyChanges({ from: from.folder, tree: real, folder: journal.folder });
    log(`apply ${journal.folder}: ${JSON.stringify(outcome)}`);
    if (!outcome.ok) expect(outcome.code).toBeOneOf(["conflict", "no_journal"]);
    const after = filesIn(real);
    expect(changed(before, after), "apply writes all or nothing").toEqual(outcome.applied ?? []);
    expect(
      lost(before, after).filter((line) => !from.taken.has(line)),
      "apply loses no line of the user's",
    ).toEqual([]);
    if (!outcome.ok) return;
    await restore("undo", journal);
    expect(filesIn(real), "an apply can be undone").toEqual(before);
    await restore("redo", journal);
    expect(filesIn(real)).toEqual(after);
  }

  /** The next job finds the mirror that this one leaves. */
  async function reopen(which) {
    log(`a new job, ${which}`);
    await jobs[which].workspace.close();
    jobs[which] = await openJob(which === "isolated");
  }

  const byJob = (step) => () => {
    const which = dice.pick(["inPlace", "inPlace", "isolated"]);
    log(`[${which}]`);
    return step(jobs[which]);
  };
  const weighted = [
    [3, userEdits],
    [3, byJob(command)],
    [2, byJob((job) => command(job, "early"))],
    [2, byJob((job) => command(job, "late"))],
    [4, byJob(fileTool)],
    [2, () => undoOrRedo("undo")],
    [1, () => undoOrRedo("redo")],
    [1, apply],
    [1, () => reopen("inPlace")],
  ];
  const steps = weighted.flatMap(([weight, step]) => Array(weight).fill(step));
  return { step: () => dice.pick(steps)() };
}

describeEach(ALL, (name) => {
  test.for(SEEDS)("a user who edits beside jobs, undo, redo and apply loses nothing: seed %i", async (seed) => {
    const history = [];
    const world = await createWorld(name, seed, (entry) => history.push(entry));
    try {
      for (let step = 0; step < STEPS; step++) await world.step();
    } catch (error) {
      error.message += `\n\nAfter:\n${history.join("\n")}`;
      throw error;
    }
  });
});
