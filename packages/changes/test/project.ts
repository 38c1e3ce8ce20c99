import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { applyChanges, openDraft, openJournal, openTree, readChanges, redoChanges, undoChanges } from "../src/index.js";

export const NOTHING = { ok: true, restored: [], conflicts: [], skipped: [], not_undoable: [] };

export const numbered = (count, edits = {}) =>
  Array.from({ length: count }, (_, index) => `${edits[index + 1] ?? `line ${index + 1}`}\n`).join("");

export function ok(outcome) {
  expect(outcome).toMatchObject({ ok: true });
  return outcome;
}

export function temporaryFolder() {
  const folder = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "changes-")));
  onTestFinished(() => fs.rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** A folder as its user sees and edits it. */
export function folderAt(root) {
  const at = (path) => join(root, path);
  const write = (files) => {
    for (const [path, content] of Object.entries(files)) {
      if (content === null) fs.rmSync(at(path), { recursive: true, force: true });
      else {
        fs.mkdirSync(dirname(at(path)), { recursive: true });
        fs.writeFileSync(at(path), content);
      }
    }
  };
  const snapshot = (folder = "") =>
    Object.fromEntries(
      fs.readdirSync(at(folder), { withFileTypes: true }).flatMap((entry) => {
        const path = join(folder, entry.name);
        if (entry.isSymbolicLink()) return [[path, `-> ${fs.readlinkSync(at(path))}`]];
        const mode = (fs.statSync(at(path)).mode & 0o7777).toString(8);
        if (entry.isDirectory()) return [[path, `${mode} folder`], ...Object.entries(snapshot(path))];
        return [[path, `${mode} ${fs.readFileSync(at(path), "latin1")}`]];
      }),
    );
  const read = (path) => (fs.existsSync(at(path)) ? fs.readFileSync(at(path), "utf8") : null);
  const sh = (script) => execFileSync("sh", ["-c", script], { cwd: root, stdio: "pipe" }).toString();
  /** The reverse of `snapshot`. */
  const restore = (entries) => {
    fs.mkdirSync(root, { recursive: true });
    for (const [path, entry] of Object.entries(entries)) {
      const [mode, content] = [entry.slice(0, entry.indexOf(" ")), entry.slice(entry.indexOf(" ") + 1)];
      if (mode === "->") fs.symlinkSync(content, at(path));
      else if (content === "folder") fs.mkdirSync(at(path));
      else fs.writeFileSync(at(path), content, "latin1");
      if (mode !== "->") fs.chmodSync(at(path), Number.parseInt(mode, 8));
    }
  };
  return { root, at, write, read, snapshot, restore, sh };
}

export function createProject(files = {}, root = undefined) {
  const home = temporaryFolder();
  const project = folderAt(root ?? join(home, "project"));
  fs.mkdirSync(project.root, { recursive: true });
  project.write(files);
  let count = 0;
  const place = () => join(home, `place-${count++}`);
  return {
    ...project,
    home,
    startJob: (folder = place()) => jobOn(openTree(project.root), folder),
    startDraft: () => jobOn(openDraft(project.root, place()), place()),
  };
}

/** Each value is text, bytes, null for a removal, or a write's `to`. */
export const writesFor = (tree, files) =>
  Object.entries(files).map(([path, to]) => ({
    path,
    from: tree.read(path).version,
    to: typeof to === "string" || Buffer.isBuffer(to) ? { bytes: Buffer.from(to) } : to,
  }));

export function jobOn(tree, folder) {
  const journal = openJournal({ tree, folder });
  const changeSet = async () => ok(await readChanges(folder));
  const write = (files, options) => journal.write(writesFor(tree, files), { by: "tool", ...options });
  const edit = async (files, options) => expect(await write(files, options)).toEqual({ ok: true, conflicts: [] });
  return {
    tree,
    root: tree.root,
    folder,
    journal,
    changeSet,
    write,
    edit,
    command: (files, options) => edit(files, { by: "command", ...options }),
    async finish() {
      ok(await journal.close());
      return changeSet();
    },
    listed: async () => Object.fromEntries((await changeSet()).changes.map(({ path, kind }) => [path, kind])),
    undo: async (paths) => ok(await undoChanges({ folder, root: tree.root, paths })),
    redo: async (paths) => ok(await redoChanges({ folder, root: tree.root, paths })),
    /** Applies another job's changes to this one's tree. */
    apply: (job, accepts) => applyChanges({ from: job.folder, tree, folder, accepts }),
  };
}
