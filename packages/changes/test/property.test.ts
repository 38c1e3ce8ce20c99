import { rmSync } from "node:fs";
import fc from "fast-check";
import { expect, it } from "vitest";
import { redoChanges, undoChanges } from "../src/index.js";
import { createProject } from "./project.js";

const PATHS = ["a", "b", "dir/c", "dir/deep/д", "new/e"];

const editOf = fc.record({
  path: fc.constantFrom(...PATHS),
  action: fc.constantFrom("insert", "insert", "insert", "replace", "replace", "rewrite", "delete"),
  line: fc.nat(20),
});
const turnOf = fc.record({
  actor: fc.constantFrom("tool", "command", "user", "user", "draft", "draft", "apply", "undo", "redo", "reopen"),
  edits: fc.uniqueArray(editOf, { minLength: 1, maxLength: 2, selector: ({ path }) => path }),
});

/** Every line is unique and says who wrote it, so its fate can be followed. */
it("loses no line of the user's among writes, undo, redo and apply", { timeout: 300_000 }, async () => {
  const seeded = (path) => Array.from({ length: 12 }, (_, n) => `user ${path} ${n}\n`).join("");
  const files = Object.fromEntries(PATHS.slice(0, 4).map((path) => [path, seeded(path)]));
  const project = createProject();
  const linesOf = (text) => text?.toString().match(/.*\n/g) ?? [];
  const linesIn = (path) => linesOf(project.read(path));
  const seen = new Set();

  const property = fc.asyncProperty(fc.array(turnOf, { minLength: 2, maxLength: 14, size: "max" }), async (turns) => {
    project.write({ dir: null, new: null, ...files });
    const start = project.snapshot();
    let [job, draft, count] = [project.startJob(), project.startDraft(), 0];
    /** The user's lines that the user has not taken out, those that the job took out, and the files that the user edited. */
    const owed = new Set(PATHS.flatMap(linesIn));
    const taken = new Set();
    const touched = new Set();
    const edited = (author, lines, { action, line }) => {
      const text = `${author} ${count++}\n`;
      if (action === "delete") return null;
      return action === "rewrite"
        ? text
        : lines.toSpliced(line % (lines.length + 1), action === "replace" ? 1 : 0, text).join("");
    };
    const write = (writer, edits, by) => {
      const entries = edits.map((edit) => {
        const lines = linesOf(writer.tree.read(edit.path).bytes);
        const text = edited("job", lines, edit);
        for (const line of lines) if (!linesOf(text).includes(line)) taken.add(line);
        return [edit.path, text];
      });
      return writer.edit(Object.fromEntries(entries), { by });
    };
    const userEdits = (edit) => {
      const old = linesIn(edit.path);
      project.write({ [edit.path]: edited("user", old, edit) });
      for (const line of old) owed.delete(line);
      for (const line of linesIn(edit.path)) if (line.startsWith("user")) owed.add(line);
      // Deleting or rewriting a file also gives up what the job had taken out, which undo may bring back or not.
      if (edit.action === "delete" || edit.action === "rewrite") givenUp.add(edit.path);
      for (const line of linesIn(edit.path)) if (!homes.has(line)) homes.set(line, edit.path);
      touched.add(edit.path);
    };
    const givenUp = new Set();
    const homes = new Map(PATHS.flatMap((path) => linesIn(path).map((line) => [line, path])));
    const restore = async (action) => {
      const before = project.snapshot();
      const report = await (action === "undo" ? undoChanges : redoChanges)(job);
      if (report.code === "no_journal") return { restored: [], conflicts: [] };
      expect(report).toMatchObject({ ok: true, skipped: [], not_undoable: [] });
      const after = project.snapshot();
      expect(PATHS.filter((path) => before[path] !== after[path])).toEqual(report.restored);
      for (const list of ["restored", "conflicts"]) if (report[list].length > 0) seen.add(`${action} ${list}`);
      return report;
    };

    for (const { actor, edits } of turns) {
      if (actor === "user") edits.forEach(userEdits);
      else if (actor === "tool" || actor === "command") await write(job, edits, actor);
      else if (actor === "draft") await write(draft, edits, "tool");
      else if (actor === "reopen") job = (await job.finish()) && project.startJob(job.folder);
      else if (actor === "apply") {
        const before = project.snapshot();
        const outcome = await job.apply(draft);
        seen.add(`apply ${outcome.code ?? "ok"}`);
        if (!outcome.ok) expect(project.snapshot()).toEqual(before);
      } else await restore(actor);
      const present = new Set(PATHS.flatMap(linesIn));
      expect([...owed].filter((line) => !present.has(line) && !taken.has(line))).toEqual([]);
    }

    await job.finish();
    const beforeUndo = PATHS.map(project.read);
    const { restored, conflicts } = await restore("undo");
    for (const path of PATHS.filter((path) => !conflicts.includes(path))) {
      if (!touched.has(path)) expect(project.snapshot()[path], path).toBe(start[path]);
      const due = [...owed].filter((line) => homes.get(line) === path && !(givenUp.has(path) && taken.has(line)));
      expect(linesIn(path), path).toEqual(expect.arrayContaining(due));
    }
    expect((await restore("undo")).restored).toEqual([]);
    if (restored.length > 0) expect(await job.redo(restored)).toMatchObject({ restored, conflicts: [] });
    expect(PATHS.map(project.read)).toEqual(beforeUndo);
    for (const folder of [job.folder, draft.folder, draft.tree.draftFolder])
      rmSync(folder, { recursive: true, force: true });
  });
  await fc.assert(property, { seed: 12, numRuns: Number(process.env.UNDERSTUDY_PROPERTY_RUNS ?? 200) });
  const wanted = ["undo restored", "undo conflicts", "redo restored", "redo conflicts", "apply ok", "apply conflict"];
  expect([...seen]).toEqual(expect.arrayContaining(wanted));
});
