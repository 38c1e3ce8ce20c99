import { join } from "node:path";
import { filterOverrides } from "@understudy/policy";
import { mirrorGitFolder } from "../confinement/boundary/git-settings.js";
import type { GitFolders } from "../confinement/boundary/repository.js";
import type { Boundary, Command, Confinement } from "../confinement/confinement.js";

/** The environment in which git runs none of the repository's filters, and finds a config that it may read. */
export async function gitEnvironment(
  confinement: Confinement,
  boundary: Boundary,
  git: GitFolders | undefined,
  filterProbe: Omit<Command, "onOutput">,
): Promise<Record<string, string>> {
  const env = { ...filterProbe.env };
  // Landstrip cannot put the clean config in the real one's place.
  const clean = git && boundary.cleanCopies.find(({ path }) => path === join(git.common, "config"));
  if (clean && confinement.name === "landstrip") {
    env.GIT_COMMON_DIR = mirrorGitFolder(git.common, clean.copy, boundary.scratch.temporary);
  }
  let filters = "";
  const onOutput = (text: string) => {
    filters += text;
  };
  await confinement.run({ ...filterProbe, env, onOutput }, boundary);
  return { ...env, ...filterOverrides(filters) };
}
