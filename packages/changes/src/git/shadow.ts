import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Git } from "@understudy/base";

/** Makes an empty git folder of our own. Git run on it knows no filter, hook or monitor, whatever the tree says. */
export function createShadow(folder: string, objectFormat = "sha1"): void {
  for (const name of ["objects", "refs"]) mkdirSync(join(folder, name), { recursive: true, mode: 0o700 });
  writeFileSync(join(folder, "HEAD"), "ref: refs/heads/none\n", { mode: 0o600 });
  const config = `[core]\nrepositoryformatversion = 1\n[extensions]\nobjectformat = ${objectFormat}\n`;
  writeFileSync(join(folder, "config"), objectFormat === "sha1" ? "" : config, { mode: 0o600 });
}

/** Without a home folder git does not read the user's settings either. */
export function throughShadow(git: Git, folder: string, workTree: string): Git {
  const nowhere = { HOME: folder, XDG_CONFIG_HOME: folder, GIT_CONFIG_NOSYSTEM: "1" };
  return { ...git, env: { ...git.env, ...nowhere, GIT_DIR: folder, GIT_WORK_TREE: workTree } };
}
