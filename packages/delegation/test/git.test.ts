import { rmSync } from "node:fs";
import { join } from "node:path";
import { createPathPolicy } from "@understudy/policy";
import { expect, test } from "vitest";
import { folderAt, temporaryFolder } from "../../../apps/repo-worker/test/support/project.js";
import { listWorktrees, trackedSecrets } from "../src/engine/git/queries.js";

const env = { PATH: process.env.PATH };

function repositoryAt(root, files = { a: "a" }) {
  const repo = folderAt(root);
  repo.write(files);
  repo.commit();
  return repo;
}

test("lists the worktrees that still belong to the repository", async () => {
  const base = temporaryFolder();
  const repo = repositoryAt(join(base, "repo"));
  const [linked, gone, other] = ["linked é", "gone", "other"].map((name) => join(base, name));
  for (const folder of [linked, gone, other]) repo.git("worktree", "add", "-q", "--detach", folder);
  for (const folder of [gone, other]) rmSync(folder, { recursive: true });
  repositoryAt(other);
  expect(await listWorktrees(linked, env)).toEqual([repo.root, linked]);
  expect(await listWorktrees(temporaryFolder(), env)).toEqual([]);
});

test("names the secrets that git tracks", async () => {
  const repo = repositoryAt(temporaryFolder(), { "app/ключ.pem": "k", "app/a": "a", ".env": "e" });
  repo.write({ "app/.env": "untracked" });
  expect(await trackedSecrets(join(repo.root, "app"), createPathPolicy(), env)).toEqual(["ключ.pem"]);
});
