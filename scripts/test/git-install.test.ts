import { cpSync, existsSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { execa } from "execa";
import { beforeAll, test } from "vitest";
import {
  expectDelegation,
  expectFocusedFetch,
  INSTALL_TIMEOUT_MS,
  npmInstall,
  outsideFolder,
  ROOT,
} from "./support/installed.js";

const base = outsideFolder();
const project = join(base, "project");

/** A repository of the working tree's files, so that uncommitted changes are tested too. */
async function snapshot(folder) {
  const listed = await execa({ cwd: ROOT })`git ls-files -z --cached --others --exclude-standard`;
  const files = listed.stdout.split("\0").filter((file) => file && existsSync(join(ROOT, file)));
  for (const file of files) cpSync(join(ROOT, file), join(folder, file));
  const git = execa({ cwd: folder, env: { GIT_CONFIG_GLOBAL: join(base, "none"), GIT_CONFIG_NOSYSTEM: "1" } });
  await git`git init --quiet`;
  await git`git add --all`;
  await git`git -c user.name=test -c user.email=test@example.invalid commit --quiet --message Snapshot`;
  return `git+${pathToFileURL(folder)}`;
}

beforeAll(async () => {
  await npmInstall(project, [await snapshot(join(base, "origin"))]);
}, INSTALL_TIMEOUT_MS);

test("the worker installed from a git URL fixes a test and checks it confined", () => expectDelegation(project));

test("so does its other name, under Landlock", () =>
  expectDelegation(project, { bin: "deepseek-mcp", confinement: "landlock" }));

test("the search server installed from a git URL returns one passage of a long page", () =>
  expectFocusedFetch(project));
