import { createHash } from "node:crypto";
import { readFileSync, readlinkSync } from "node:fs";
import { join } from "node:path";
import { type Environment, entryAt, fieldsOf, findGit, ifReachable, runGit } from "@understudy/base";
import { childOf, foldersAbove } from "./project.js";
import { gitFoldersOf } from "./repository.js";
import type { Survey } from "./survey.js";

/** With more paths than this, git lists its whole index. */
const MAX_PATHSPECS = 100;

/** What git's index holds for a path. */
export interface TrackedFile {
  /** Whether the project's file has that content now. */
  isUnchanged(): boolean;
  content(): Promise<Buffer | undefined>;
}

export type FindTracked = (paths: readonly string[], survey: Survey) => Promise<Map<string, TrackedFile>>;

/** Finds the tracked files at or under some paths, each in its nearest repository. Git is asked only about news. */
export function createTrackedFinder(top: string, env: Environment): FindTracked {
  const answers = new Map<string, Map<string, TrackedFile>>();

  async function ask(repository: string, paths: readonly string[]): Promise<Map<string, TrackedFile>> {
    const found = findGit(top, env);
    if (!found) return new Map();
    const git = { ...found, cwd: join(top, repository) };
    const inner = new Set(paths.map((path) => path.slice(repository ? repository.length + 1 : 0)));
    const pathspecs = inner.size > MAX_PATHSPECS ? [] : [...inner];
    const listed = await runGit(git, ["--literal-pathspecs", "ls-files", "--stage", "-z", "--", ...pathspecs]);
    const files = new Map<string, TrackedFile>();
    for (const field of fieldsOf(listed ?? "")) {
      const [, id, path] = /^1[02]\d{4} (\w+) \d\t(.+)/s.exec(field) ?? [];
      if (!id || !path || ![path, ...foldersAbove(path)].some((each) => inner.has(each))) continue;
      let content: Promise<Buffer | undefined> | undefined;
      files.set(childOf(repository, path), {
        isUnchanged: () => hasId(join(git.cwd, path), id),
        content: () => (content ??= runGit(git, ["cat-file", "blob", id])),
      });
    }
    return files;
  }

  return async (paths, { listings }) => {
    const byRepository = new Map<string, string[]>();
    for (const path of paths) {
      const repository = [...foldersAbove(path), ""].find((folder) => listings.get(folder)?.names.includes(".git"));
      if (repository === undefined) continue;
      if (!byRepository.has(repository)) byRepository.set(repository, []);
      byRepository.get(repository)?.push(path);
    }
    const all = new Map<string, TrackedFile>();
    for (const [repository, asked] of byRepository) {
      const folders = gitFoldersOf(join(top, repository));
      const index = folders && entryAt(join(folders.own, "index"));
      if (!index) continue;
      const question = JSON.stringify([index.ino, index.ctimeMs, repository, asked]);
      const answer = answers.get(question) ?? (await ask(repository, asked));
      answers.set(question, answer);
      for (const [path, file] of answer) all.set(path, file);
    }
    return all;
  };
}

function hasId(file: string, id: string): boolean {
  const stats = entryAt(file);
  const read = () => (stats?.isSymbolicLink() ? readlinkSync(file, "buffer") : stats?.isFile() && readFileSync(file));
  const bytes = ifReachable(read);
  if (!bytes) return false;
  const asCommitted = Buffer.from(bytes.toString("latin1").replaceAll("\r\n", "\n"), "latin1");
  return [bytes, asCommitted].some((content) => {
    const hash = createHash(id.length === 40 ? "sha1" : "sha256");
    return hash.update(`blob ${content.length}\0`).update(content).digest("hex") === id;
  });
}
