import { rmSync } from "node:fs";
import fc from "fast-check";
import { expect, it } from "vitest";
import { createProject, KINDS } from "../changes/project.js";

const PATHS = ["a", "b", "dir/c", "dir/deep/д", "new/e", "f.local"];

const editOf = fc.record({
  path: fc.constantFrom(...PATHS),
  action: fc.constantFrom("insert", "insert", "insert", "replace", "rewrite", "delete"),
  line: fc.nat(20),
});
const turnOf = fc.record({
  actor: fc.constantFrom("tool", "command", "command", "user", "user", "committer"),
  edits: fc.array(editOf, { minLength: 1, maxLength: 2 }),
});
const storyOf = fc.record({
  dirt: fc.array(editOf, { maxLength: 4 }),
  turns: fc.array(turnOf, { minLength: 2, maxLength: 8 }),
  afterwards: fc.array(editOf, { maxLength: 2 }),
});

/** Every line is unique and says who wrote it, so its fate can be followed. */
it.each(KINDS)("loses no line of the user's in a %s folder", async (kind) => {
  const seeded = (path) => Array.from({ length: 12 }, (_, n) => `user ${path} ${n}\n`).join("");
  const files = Object.fromEntries(PATHS.slice(0, 4).map((path) => [path, seeded(path)]));
  const project = createProject(kind, { ...files, ".gitignore": "*.local\n" });
  const linesIn = (path) => project.read(path)?.match(/.*\n/g) ?? [];
  const outcomes = { restored: 0, conflicts: 0 };

  const property = fc.asyncProperty(storyOf, async ({ dirt, turns, afterwards }) => {
    project.write({ dir: null, new: null, "f.local": null, ...files });
    if (kind !== "plain") project.commit();
    const owed = new Map(PATHS.map((path) => [path, new Set(linesIn(path))]));
    let count = 0;
    const edited = (author, { path, action, line }) => {
      const lines = linesIn(path);
      const text = `${author} ${count++}\n`;
      if (action === "delete") return null;
      if (action === "rewrite") return text;
      return lines.toSpliced(line % (lines.length + 1), action === "replace" ? 1 : 0, text).join("");
    };
    const givenUp = new Set();
    const touchedByUser = new Set();
    const userEdits = (edit) => {
      const old = linesIn(edit.path);
      project.write({ [edit.path]: edited("user", edit) });
      const now = linesIn(edit.path);
      const lines = owed.get(edit.path);
      // Deleting or rewriting a file also gives up what the job had taken out, which undo may bring back or not.
      if (edit.action === "delete" || edit.action === "rewrite") {
        for (const line of lines) if (!old.includes(line)) givenUp.add(line);
        lines.clear();
      }
      for (const line of old) if (!now.includes(line)) lines.delete(line);
      for (const line of now) if (line.startsWith("user")) lines.add(line);
      touchedByUser.add(edit.path);
    };

    dirt.forEach(userEdits);
    touchedByUser.clear();
    const atStart = new Map(PATHS.map((path) => [path, project.read(path)]));
    const job = project.startJob();
    for (const { actor, edits } of turns) {
      if (actor === "tool") for (const edit of edits) await job.edit({ [edit.path]: edited("job", edit) });
      else if (actor === "command")
        await job.command(() => edits.map((edit) => project.write({ [edit.path]: edited("job", edit) })));
      else edits.forEach(userEdits);
      if (actor === "committer" && kind !== "plain") project.sh("git add -A; git commit -q --allow-empty -m mine");
    }
    await job.finish();
    afterwards.forEach(userEdits);

    const beforeUndo = PATHS.map(project.read);
    const report = await job.undo();
    expect(report).toMatchObject({ skipped: [], not_undoable: [] });
    for (const [index, path] of PATHS.entries()) {
      if (!touchedByUser.has(path)) expect(project.read(path), path).toBe(atStart.get(path));
      else if (report.conflicts.includes(path)) expect(project.read(path), path).toBe(beforeUndo[index]);
      else
        expect(
          linesIn(path)
            .filter((line) => !givenUp.has(line))
            .sort(),
          path,
        ).toEqual([...owed.get(path)].sort());
    }
    expect((await job.undo()).restored).toEqual([]);
    expect(await job.redo()).toMatchObject({ restored: report.restored, conflicts: [] });
    expect(PATHS.map(project.read)).toEqual(beforeUndo);
    outcomes.restored += report.restored.length;
    outcomes.conflicts += report.conflicts.length;
    rmSync(job.folder, { recursive: true, force: true });
  });
  await fc.assert(property, { seed: 6, numRuns: kind === "plain" ? 150 : 25 });
  expect(Math.min(outcomes.restored, outcomes.conflicts)).toBeGreaterThan(0);
});
