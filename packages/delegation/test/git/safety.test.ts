import { chmodSync, existsSync } from "node:fs";
import { createPathPolicy } from "@understudy/policy";
import { expect, it } from "vitest";
import { createProject, folderAt, GIT_KINDS } from "../../../changes/test/changes/project.js";
import { listWorktrees, trackedSecrets } from "../../src/engine/git/queries.js";

it.each(GIT_KINDS)("runs none of a %s repository's programs and writes nothing in .git", async (kind) => {
  const project = createProject(kind, { a: "a\n", b: "b\n", stashed: "s\n", ".gitattributes": "* filter=x diff=x\n" });
  project.git("submodule", "-q", "add", project.create("library", kind, { x: "x\n" }).root, "sub");
  project.sh("echo t > stashed; git stash -q -- stashed; echo staged >> a; git add a; echo unstaged >> a");
  const trap = `${project.home}/trap`;
  project.write({
    "../trap": `#!/bin/sh\ntouch ${trap}-sprung\ncat\n`,
    ".git/modules/sub/info/attributes": "* filter=x\n",
  });
  chmodSync(trap, 0o755);
  for (const folder of [".", "sub"]) {
    // Files dated after the index make git compare their content.
    project.sh(`cd ${folder}; touch -t 203501010000 $(git ls-files); git add -u --refresh`);
    for (const key of ["core.fsmonitor", "filter.x.clean", "filter.x.smudge", "diff.x.textconv", "diff.external"]) {
      project.git("-C", folder, "config", key, trap);
    }
  }
  project.sh(`ln -s ${trap} .git/hooks/post-index-change`);
  const gitFolder = folderAt(project.at(".git"), project.env);
  const before = gitFolder.snapshot();
  const env = { ...project.env, GIT_INDEX_FILE: `${project.home}/other-index`, GIT_DIR: "/nowhere", EDITOR: trap };
  const job = project.startJob({ env });
  await job.edit({ new: "n\n" });
  await job.command("echo c > b; echo y > sub/x; touch created");
  await job.finish();
  expect((await job.undo()).restored).toEqual(["b", "created", "new", "sub/x"]);
  expect(await listWorktrees(project.root, env)).toEqual([project.root]);
  expect(await trackedSecrets(project.root, job.paths, env)).toEqual([]);
  expect(gitFolder.snapshot()).toEqual(before);
  expect([existsSync(`${trap}-sprung`), existsSync(env.GIT_INDEX_FILE)]).toEqual([false, false]);
  project.git("status");
  expect(existsSync(`${trap}-sprung`)).toBe(true);
});

it("lists the worktrees that still belong to the repository", async () => {
  const project = createProject("small");
  project.sh(
    "for name in 'linked é' gone other; do git worktree add -q --detach \"../$name\"; done; rm -r ../gone ../other",
  );
  project.create("other", "small", {});
  const linked = `${project.home}/linked é`;
  expect(await listWorktrees(linked, project.env)).toEqual([project.root, linked]);
  expect(await listWorktrees(project.create("plain", "plain", {}).root, project.env)).toEqual([]);
});

it("names the secrets that git tracks", async () => {
  const project = createProject("small", { "app/ключ.pem": "k", "app/a": "a", ".env": "e" });
  project.write({ "app/.env": "untracked" });
  expect(await trackedSecrets(project.at("app"), createPathPolicy(), project.env)).toEqual(["ключ.pem"]);
});
