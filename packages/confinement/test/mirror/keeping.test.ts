import {
  chmodSync,
  mkdirSync,
  readdirSync,
  renameSync,
  rmSync,
  symlinkSync,
  truncateSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { openTree } from "../../src/layer/mirror/tree.js";
import {
  ALL,
  changesOf,
  commitAll,
  describeEach,
  FLAT,
  git,
  makeFolder,
  OVERLAY,
  openJob,
  patchOf,
  read,
  SECRET,
  writeFiles,
} from "../fixtures.js";

const MIRRORS = ALL.filter((name) => name !== OVERLAY);
/** Enough for `cp` to copy the folder, and for `find` to look for changes. */
const many = (folder, count = 1600) =>
  Object.fromEntries(Array.from({ length: count }, (_, at) => [`${folder}/${at % 40}/${at}`, "same"]));
const OWN_FILES = "find . -type f ! -path './many/*' ! -path './.git/*' | sort | xargs grep -H .";

describeEach(MIRRORS, (name) => {
  test("the next job finds the same copies, the user's changes, and nothing of the last job's", async () => {
    const root = makeFolder({ ...many("many"), edited: "1", removed: "1", patched: "1", "old/x": "1", spoilt: "1" });
    const stateFolder = makeFolder();
    const first = openJob(name, root, { stateFolder });
    const spoil = "ls -i many/0/0; echo 2 >left; echo 2 >spoilt; rm many/1/1; chmod 0 many/2/2";
    const before = await first.shell(spoil, { patch: patchOf({ patched: "2", new: "2" }) });
    expect(
      Object.keys(changesOf({ changes: before.changes.filter(({ path }) => path !== "many/2/2") })).sort(),
    ).toEqual(["left", "many/1/1", "spoilt"]);
    await first.layers.close();
    writeFiles(root, { edited: "3", added: "3" });
    utimesSync(join(root, "edited"), 1, 1);
    rmSync(join(root, "removed"));
    renameSync(join(root, "old"), join(root, "moved"));

    const { shell } = openJob(name, root, { stateFolder });
    expect((await shell(`ls -i many/0/0; cat many/1/1 many/2/2; ${OWN_FILES}`)).output).toBe(
      `${before.output}samesame./added:3\n./edited:3\n./moved/x:1\n./patched:1\n./spoilt:1\n`,
    );
    writeFiles(root, { "many/3/3": "user" });
    utimesSync(join(root, "many/3/3"), 1, 1);
    expect(await shell("cat many/3/3")).toMatchObject({ output: "user", changes: [] });
  });

  test("two jobs at once each have a mirror of their own", async () => {
    const [root, stateFolder] = [makeFolder({ a: "" }), makeFolder()];
    const jobs = ["one", "two"].map((word) => ({ word, ...openJob(name, root, { stateFolder }) }));
    await Promise.all(jobs.map(({ word, shell }) => shell(`printf ${word} >a; printf ${word} >${word}`)));
    const seen = await Promise.all(jobs.map(({ shell }) => shell("cat *")));
    expect(seen.map(({ output }) => output)).toEqual(["oneone", "twotwo"]);
  });
});

describeEach(FLAT, (name) => {
  test("a folder that is copied whole keeps its modes and links, and loses what a mirror must not hold", async () => {
    const root = commitAll(makeFolder({ ".gitignore": "vendor\nbig", a: "a" }));
    writeFiles(root, {
      ...many("vendor/tool", 250),
      ...many("vendor/other", 250),
      "vendor/tool/run": `#!/bin/sh\ncat ${root}/a`,
      "vendor/tool/__pycache__/a.pyc": "",
      "vendor/other/.env": SECRET,
      big: "",
    });
    truncateSync(join(root, "big"), 17 * 2 ** 20);
    symlinkSync(join(root, "a"), join(root, "vendor/tool/link"));
    chmodSync(join(root, "vendor/tool"), 0o555);
    const script = "vendor/tool/run; cat vendor/tool/link; find . -name .env -o -name '*.pyc'; echo $(wc -c <big)";
    const ran = await openJob(name, root).shell(script, { patch: patchOf({ a: "layer " }) });
    expect(ran).toMatchObject({ output: `layer layer ${17 * 2 ** 20}\n`, changes: [] });
  });

  test("bytecode is in a mirror only while git tracks it", async () => {
    const [root, stateFolder] = [commitAll(makeFolder({ "t/__pycache__/kept.pyc": "kept" })), makeFolder()];
    writeFiles(root, { "t/__pycache__/stale.pyc": "stale", "__pycache__/stale.pyc": "stale" });
    const script = "find . -name '*.pyc' | sort";
    const first = openJob(name, root, { stateFolder });
    expect((await first.shell(script)).output).toBe("./t/__pycache__/kept.pyc\n");
    git(root, "add", "--force", "__pycache__");
    expect((await first.shell(script)).output).toBe("./__pycache__/stale.pyc\n./t/__pycache__/kept.pyc\n");
    await first.layers.close();
    git(root, "rm", "--cached", "t/__pycache__/kept.pyc");
    git(root, "add", "--force", "t/__pycache__/stale.pyc");
    expect(await openJob(name, root, { stateFolder }).shell(script)).toMatchObject({
      output: "./__pycache__/stale.pyc\n./t/__pycache__/stale.pyc\n",
      changes: [],
    });
  });

  test.runIf(process.platform === "linux")(
    "names that are not UTF-8 can be read, except for secret files",
    async () => {
      const root = makeFolder({ ...many("many", 1600), "d/a": "" });
      const raw = (path) => Buffer.concat([Buffer.from(`${root}/`), Buffer.from(path, "latin1")]);
      mkdirSync(raw("d/\xe9"));
      for (const path of ["d/\xe9/inner", "\xe9.txt"]) writeFileSync(raw(path), "old ");
      for (const path of ["d/\xe9/.env", "\xe9.pem"]) writeFileSync(raw(path), SECRET);
      const { shell } = openJob(name, root);
      const script = "cat ?.txt d/*/inner; cat ?.pem d/*/.env 2>/dev/null; for f in ?.txt; do echo lost > $f; done";
      expect(await shell(script)).toMatchObject({ output: "old old ", changes: [] });
      writeFileSync(raw("d/\xe9/inner"), "new");
      expect((await shell(script)).output).toBe("old new");
      rmSync(join(root, "d"), { recursive: true });
      expect((await shell("cat ?.txt; test ! -e d")).exitCode).toBe(0);
    },
  );

  test("a mirror that was damaged between jobs is mended", async () => {
    const [root, stateFolder] = [commitAll(makeFolder({ a: "a", "d/b": "b" })), makeFolder()];
    for (const damage of ["at", "record.json", undefined]) {
      const { shell, layers } = openJob(name, root, { stateFolder });
      expect((await shell("cat a d/b; git status --short; echo >left")).output).toBe("ab");
      await layers.close();
      const [project] = readdirSync(join(stateFolder, "mirrors"));
      if (damage) rmSync(join(stateFolder, "mirrors", project, "0", damage), { recursive: true });
    }
  });

  test("git's reading commands answer as in the project, and its writing ones stay on the layer", async () => {
    const root = commitAll(makeFolder({ a: "1\n", b: "1\n" }));
    git(root, "tag", "--annotate", "--message=First", "v1");
    writeFiles(root, { a: "stashed\n" });
    git(root, "stash");
    writeFiles(root, { a: "2\n", b: "2\n", c: "" });
    git(root, "add", "a");
    const commands = [
      ...["status --short", "diff", "diff --cached", "log -p", "show v1:a", "describe", "stash list", "branch -a"],
      ...["blame HEAD -- a", "ls-files", "grep 2", "reflog", "rev-parse --show-toplevel"],
    ];
    const expected = () => commands.map((command) => git(root, ...command.split(" "))).join("");
    const { shell } = openJob(name, root);
    const script = commands.map((command) => `git ${command}`).join("; ");
    expect((await shell(script)).output).toBe(expected());
    expect(await shell("git commit -qm Mine && git branch mine")).toMatchObject({ exitCode: 0, changes: [] });
    git(root, "commit", "--all", "--message=Second");
    expect((await shell(script)).output).toBe(expected());
  });
});

test("a link that the mirror does not know of, as under another spelling on a Mac, is not written through", async () => {
  const [folder, outside] = [join(makeFolder(), "mirror"), makeFolder()];
  mkdirSync(folder);
  const tree = openTree({ folder, shelf: makeFolder() });
  await tree.snapshot.refresh();
  symlinkSync(outside, join(folder, "d"));
  tree.put("d/x", () => writeFiles(folder, { "d/x": "mine" }));
  expect([readdirSync(outside), read(folder, "d/x")]).toEqual([[], "mine"]);
});
