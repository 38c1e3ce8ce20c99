import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { createPathPolicy } from "@understudy/policy";
import { expect, onTestFinished } from "vitest";
import { openJournal, readChanges } from "../../src/index.js";
import { redoChanges, undoChanges } from "../../src/undo/index.js";

/** A small repository is read whole, a large one leans on git's index, and a plain folder has no git. */
export const KINDS = ["small", "large", "plain"];
export const GIT_KINDS = ["small", "large"];

export const numbered = (count, edits = {}) =>
  Array.from({ length: count }, (_, index) => `${edits[index + 1] ?? `line ${index + 1}`}\n`).join("");

export function ok(outcome) {
  expect(outcome).toMatchObject({ ok: true });
  return outcome;
}

export function folderAt(root, env) {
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
  const run = (program, ...args) => execFileSync(program, args, { cwd: root, env, stdio: "pipe" }).toString();
  const git = (...args) => run("git", ...args);
  const commit = () => {
    // Git distrusts files as new as its index; older ones it vouches for without reading them.
    for (const path of git("ls-files", "-z", "-co", "--exclude-standard").split("\0").slice(0, -1)) {
      if (fs.lstatSync(at(path), { throwIfNoEntry: false })?.isFile()) fs.utimesSync(at(path), 1e9, 1e9);
    }
    git("add", "-A");
    git("commit", "-q", "--allow-empty", "-m", "work");
  };
  const snapshot = (folder = "") =>
    Object.fromEntries(
      fs.readdirSync(at(folder), { withFileTypes: true }).flatMap((entry) => {
        const path = join(folder, entry.name);
        if (entry.name === ".git" || entry.name === "filler") return [];
        if (entry.isDirectory()) return [[path, "folder"], ...Object.entries(snapshot(path))];
        if (entry.isSymbolicLink()) return [[path, `-> ${fs.readlinkSync(at(path))}`]];
        return [[path, `${fs.statSync(at(path)).mode.toString(8)} ${fs.readFileSync(at(path), "latin1")}`]];
      }),
    );
  const read = (path) => (fs.existsSync(at(path)) ? fs.readFileSync(at(path), "utf8") : null);
  return { root, at, write, read, run, git, commit, snapshot, sh: (script) => run("sh", "-c", script) };
}

export function createProject(kind, files = {}) {
  const home = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "changes-")));
  onTestFinished(() => fs.rmSync(home, { recursive: true, force: true }));
  const identity = "[user]\nname = Test\nemail = test@example.invalid\n";
  const settings = '[init]\ndefaultBranch = main\n[protocol "file"]\nallow = always\n[gc]\nauto = 0\n';
  fs.writeFileSync(join(home, ".gitconfig"), identity + settings);
  const env = { PATH: process.env.PATH, HOME: home };
  const create = (name, kind, files) => {
    const folder = folderAt(join(home, name), env);
    fs.mkdirSync(folder.root, { recursive: true });
    folder.write(files);
    if (kind === "large") folder.write(Object.fromEntries(Array.from({ length: 410 }, (_, n) => [`filler/${n}`, ""])));
    if (kind !== "plain") {
      folder.git("init", "-q");
      folder.commit();
    }
    return folder;
  };
  const project = create("project", kind, files);
  let jobs = 0;
  const startJob = ({ root = project.root, scope, ...rest } = {}) =>
    jobOn({ root, folder: join(home, `job-${jobs++}`), paths: createPathPolicy({ scope }), env, ...rest });
  return { ...project, home, env, create, startJob };
}

function jobOn(spec) {
  const journal = openJournal(spec);
  onTestFinished(() => journal.close());
  const tree = folderAt(spec.root, spec.env);
  const changeSet = async () => ok(await readChanges(spec.folder));
  const undoSpec = (paths) => ({ folder: spec.folder, root: spec.root, inScope: spec.paths.inScope, paths });
  return {
    ...spec,
    journal,
    changeSet,
    async edit(files) {
      expect(await journal.beforeWrite(Object.keys(files))).toBeUndefined();
      tree.write(files);
      await journal.afterWrite(Object.keys(files));
    },
    async command(script) {
      expect(await journal.beforeCommand()).toBeUndefined();
      if (typeof script === "string") tree.sh(script);
      else script();
      await journal.afterCommand();
    },
    async finish() {
      ok(await journal.close());
      return changeSet();
    },
    listed: async () => Object.fromEntries((await changeSet()).changes.map(({ path, kind }) => [path, kind])),
    undo: async (paths) => ok(await undoChanges(undoSpec(paths))),
    redo: async (paths) => ok(await redoChanges(undoSpec(paths))),
    savedText: () => Object.values(folderAt(spec.folder, spec.env).snapshot()).join("\n"),
  };
}
