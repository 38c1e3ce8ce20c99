import { readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import {
  CONFINING,
  commitAll,
  describeEach,
  git,
  isInstalled,
  makeFolder,
  passes,
  read,
  runBare,
  runJob,
} from "../fixtures.js";

const DEPENDENCY = "example.invalid/dep";

/** A module whose dependency the user has downloaded. It imports no standard package, which would take long to build. */
function makeModule() {
  const goMod = `module ${DEPENDENCY}\n`;
  const source = commitAll(makeFolder({ "go.mod": goMod, "dep.go": "package dep\nfunc Two() int { return 2 }\n" }));
  const version = `${DEPENDENCY}/@v/v1.0.0`;
  const proxy = makeFolder({ [`${version}.mod`]: goMod, [`${version}.info`]: '{"Version":"v1.0.0"}' });
  git(source, "archive", `--prefix=${DEPENDENCY}@v1.0.0/`, `--output=${proxy}/${version}.zip`, "HEAD");
  const root = makeFolder({
    "go.mod": `module app\ngo 1.16\nrequire ${DEPENDENCY} v1.0.0\n`,
    "app.go": `package app\nimport "${DEPENDENCY}"\nvar Two = dep.Two()\n`,
  });
  const env = { PATH: process.env.PATH, HOME: makeFolder(), GOCACHE: makeFolder() };
  runBare(["go", "mod", "download", DEPENDENCY], root, { ...env, GOPROXY: `file://${proxy}`, GOSUMDB: "off" });
  return { root, env };
}

describeEach(CONFINING, (name) => {
  test.runIf(isInstalled("go"))("Go builds once for a project's jobs, in caches apart from the user's", async () => {
    const { root, env } = makeModule();
    const [stateFolder, usersCache] = [makeFolder(), readdirSync(env.GOCACHE, { recursive: true })];
    const compiled = async (isCheck, project = root) =>
      (await runJob(name, project, "go build -v", { env, isCheck, stateFolder })).output;
    const everything = `${DEPENDENCY}\napp\n`;

    expect(await compiled(false)).toBe(everything);
    expect(await compiled(false)).toBe("");
    // Checks trust nothing that the worker built.
    expect(await compiled(true)).toBe(everything);
    expect(await compiled(true)).toBe("");
    const other = makeFolder(Object.fromEntries(readdirSync(root).map((file) => [file, read(root, file)])));
    expect(await compiled(true, other)).toBe(everything);
    expect(readdirSync(env.GOCACHE, { recursive: true })).toEqual(usersCache);
  });

  test.runIf(isInstalled("go"))("Go starts through a link to a link, as a package manager leaves them", async () => {
    const [onPath, managed] = [makeFolder(), join(makeFolder({ "bin/other": "" }), "bin")];
    symlinkSync(join(runBare(["go", "env", "GOROOT"]).trim(), "bin/go"), join(managed, "go"));
    symlinkSync(join(managed, "go"), join(onPath, "go"));
    const env = { PATH: `${onPath}:/usr/bin:/bin`, HOME: makeFolder() };
    expect(await runJob(name, makeFolder(), `${onPath}/go version`, { env })).toMatchObject(passes("go version"));
  });
});
