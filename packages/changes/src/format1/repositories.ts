import { createHash } from "node:crypto";
import { basename, join } from "node:path";
import { fieldsOf, findGit, type Git, runGit } from "@understudy/base";
import { Fault } from "../fault.js";
import { childOf, isAtOrUnder } from "../tree/paths.js";
import type { Pending, PendingCommand } from "./pending.js";

type Repository = PendingCommand["tree"]["repositories"][number];

export const isBlob = (id: string, bytes: Buffer): boolean =>
  createHash(id.length === 64 ? "sha256" : "sha1")
    .update(`blob ${bytes.length}\0`)
    .update(bytes)
    .digest("hex") === id;

/** What git knew of a tree before a killed command. */
export class Repositories {
  /** Innermost first. */
  readonly #all: Repository[];

  constructor(
    private readonly pending: Pending,
    private readonly scratch: string,
  ) {
    this.#all = pending.command?.tree.repositories.toSorted((a, b) => b.folder.length - a.folder.length) ?? [];
  }

  /** The files of the frozen indexes, and those of them that no longer look the same. */
  async frozenFiles(): Promise<{ tracked: Set<string>; stale: { path: string; id: string; mode: number }[] }> {
    const tracked = new Set<string>();
    const stale = [];
    for (const repository of this.#all.filter(({ frozen }) => frozen)) {
      const ask = async (...args: string[]) => {
        const output = await this.#run(repository, args);
        if (output) return fieldsOf(output);
        const where = join(this.pending.origin, repository.folder);
        throw new Fault("git_failed", `Git is needed to tell what a killed job changed, and cannot read ${where}.`);
      };
      for (const path of await ask("ls-files", "-z")) tracked.add(childOf(repository.folder, path));
      const fields = await ask("diff-files", "-z", "--raw", "--relative", "--ignore-submodules=all");
      for (let at = 0; at < fields.length; at += 2) {
        const [mode = "", , id = ""] = fields[at]?.slice(1).split(" ") ?? [];
        stale.push({ path: childOf(repository.folder, fields[at + 1] ?? ""), id, mode: Number.parseInt(mode, 8) });
      }
    }
    return { tracked, stale };
  }

  async blobOf(path: string, id: string): Promise<Buffer | undefined> {
    const repository = this.#holding(path);
    return repository && this.#run(repository, ["cat-file", "blob", id]);
  }

  async ignoredAmong(paths: readonly string[]): Promise<Set<string>> {
    const ignored = new Set<string>();
    for (const repository of this.#all) {
      const { folder, plain } = repository;
      const inside = paths.filter((path) => this.#holding(path) === repository);
      const input = inside.map((path) => `./${path.slice(folder === "" ? 0 : folder.length + 1)}\0`).join("");
      // The repository's own git folder, not the frozen one, has `info/exclude`.
      const output =
        input && (await this.#run({ folder, plain }, ["check-ignore", "-z", "--stdin", "--no-index"], input));
      for (const path of fieldsOf(output ?? "")) ignored.add(childOf(folder, path.slice(2)));
    }
    return ignored;
  }

  #holding(path: string): Repository | undefined {
    return this.#all.find(({ folder }) => isAtOrUnder(path, folder || "."));
  }

  async #run({ folder, frozen, plain }: Repository, args: string[], input?: string): Promise<Buffer | undefined> {
    const { origin } = this.pending;
    const git = findGit(join(origin, folder), process.env);
    if (!git) return undefined;
    if (!frozen) return runGit(plain ? through(git, join(this.scratch, "plain"), origin) : git, args, input);
    const shadow = through(git, join(this.scratch, basename(frozen.folder)), frozen.workTree);
    return runGit({ ...shadow, env: { ...shadow.env, GIT_OBJECT_DIRECTORY: frozen.objects } }, args, input);
  }
}

/** The first release made git folders of its own, which know no filter or hook, whatever the tree says. */
function through(git: Git, folder: string, workTree: string): Git {
  const nowhere = { HOME: folder, XDG_CONFIG_HOME: folder, GIT_CONFIG_NOSYSTEM: "1" };
  return { ...git, env: { ...git.env, ...nowhere, GIT_DIR: folder, GIT_WORK_TREE: workTree } };
}
