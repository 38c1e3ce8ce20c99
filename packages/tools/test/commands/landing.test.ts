import {
  chmodSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readlinkSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { openDraft, undoChanges } from "@understudy/changes";
import { expect, test } from "vitest";
import { ALL, commitAll, describeEach, git, makeFolder, openRunner, read, writeFiles } from "./fixtures.js";

const causes = ({ takenBack }) => Object.fromEntries(takenBack.map(({ path, cause }) => [path, cause]));
const has = (root, path) => existsSync(join(root, path));

describeEach(ALL, (name) => {
  test("changes to source land, and undo takes them back", async () => {
    const root = commitAll(makeFolder({ "a.txt": "a\n", "old/deep/b.txt": "b\n", "run.sh": "", "same.txt": "s" }));
    chmodSync(join(root, "a.txt"), 0o600);
    const { shell, workspace } = await openRunner(name, root);
    const result = await shell(
      "echo more >> a.txt; rm -r old; mkdir new; echo c > new/c.txt; chmod +x run.sh; touch same.txt",
    );
    expect(result).toMatchObject({ landed: ["a.txt", "new/c.txt", "old/deep/b.txt", "run.sh"], takenBack: [] });
    expect([read(root, "a.txt"), read(root, "new/c.txt"), has(root, "old")]).toEqual(["a\nmore\n", "c\n", false]);
    expect(statSync(join(root, "run.sh")).mode & 0o111).toBe(0o111);
    expect(await undoChanges({ folder: workspace.journalFolder, root })).toMatchObject({ conflicts: [] });
    expect(git(root, "status", "--porcelain")).toBe("?? check.sh\n");
    expect(statSync(join(root, "a.txt")).mode & 0o777).toBe(0o600);
    expect((await shell("cat a.txt old/deep/b.txt")).output).toBe("a\nb\n");
  });

  test("what Write could not have changed is taken back from the layer too", async () => {
    const root = commitAll(makeFolder({ "src/a": "a\n", "docs/b": "b\n", "src/locked": "l\n" }));
    chmodSync(join(root, "src/locked"), 0o444);
    const { shell, call } = await openRunner(name, root, { scope: ["src"] });
    const script =
      "rm -r docs; echo x > top; mkdir src/.vscode; echo x > src/.vscode/tasks.json; echo x > src/.env; rm src/locked; echo m > src/locked; head -c 3000000 /dev/zero > src/big";
    expect(causes(await shell(script))).toEqual({
      "docs/b": "out_of_scope",
      top: "out_of_scope",
      "src/.vscode/tasks.json": "protected",
      "src/.env": "protected",
      "src/locked": "unwritable",
      "src/big": "too_large",
    });
    expect(git(root, "status", "--porcelain")).toBe("?? check.sh\n");
    expect((await shell("cat docs/b src/locked; ls top src/big 2>/dev/null")).output).toBe("b\nl\n");
    writeFiles(root, { "check.sh": "#!/bin/sh\necho x > top" });
    expect((await call("Run", { command: "./check.sh" })).text).toMatch(/Taken back.*top \(outside the scope\)/);
  });

  test("a file that may not be written keeps no other from landing", async () => {
    const root = commitAll(makeFolder({ a: "a\n" }));
    const { shell } = await openRunner(name, root);
    const result = await shell("mkdir -p .github/workflows; echo > .github/workflows/ci.yml; echo > t.env; echo b > a");
    expect(result.landed).toEqual(["a"]);
    expect(causes(result)).toEqual({ ".github/workflows/ci.yml": "protected", "t.env": "protected" });
  });

  test("ignored files stay on the layer, where later commands find them", async () => {
    const files = { ".gitignore": "dist\nuploads\n*.gen\n", "uploads/1": "1", "src/kept.gen": "old" };
    const root = commitAll(makeFolder(files));
    git(root, "add", "--force", "src/kept.gen");
    const { shell } = await openRunner(name, root, { scope: ["src", "uploads/*"] });
    const script =
      "mkdir dist src/__pycache__; echo built > dist/a; echo > src/a.gen; echo > src/__pycache__/a.pyc; rm -r uploads; echo new > src/kept.gen";
    expect(await shell(script)).toMatchObject({ landed: ["src/kept.gen"], takenBack: [], layerOnly: ["uploads/1"] });
    expect([has(root, "dist"), read(root, "uploads/1"), readdirSync(join(root, "src"))]).toEqual([
      false,
      "1",
      ["kept.gen"],
    ]);
    expect((await shell("cat dist/a")).output).toBe("built\n");
  });

  test("an ignored path lands when the scope names it", async () => {
    const root = commitAll(makeFolder({ ".gitignore": "dist/\n*.lock\n" }));
    const { shell } = await openRunner(name, root, { scope: ["dist", "a.lock", "*.lock"] });
    expect((await shell("mkdir dist; echo > dist/a; echo > a.lock; echo > b.lock")).landed).toEqual([
      "a.lock",
      "dist/a",
    ]);
  });

  test("ignore rules hold without a repository, in a nested one, and from the command that adds them", async () => {
    const root = makeFolder({ ".gitignore": "*.o\n", "inner/.gitignore": "*.tmp\n" });
    commitAll(join(root, "inner"));
    const { shell } = await openRunner(name, root);
    const script =
      "echo out >> .gitignore; mkdir out target; echo > out/a; echo > a.o; echo > inner/a.tmp; echo > inner/a.o; echo > target/CACHEDIR.TAG; echo > target/x";
    expect((await shell(script)).landed).toEqual([".gitignore", "inner/a.o"]);
  });

  test("a folder's own ignore rules hold when a command removes or makes them", async () => {
    const rules = { ".gitignore": "dist\n", "dist/.gitignore": "*.map\n", "uploads/.gitignore": "*\n!.gitignore\n" };
    const root = commitAll(makeFolder({ ...rules, "uploads/photo": "only copy" }));
    const { shell } = await openRunner(name, root);
    const script =
      "rm -r dist uploads; mkdir report app; echo '*' > report/.gitignore; echo '*.o' > app/.gitignore; touch report/a app/a.o app/a.c";
    expect(await shell(script)).toMatchObject({
      landed: ["app/.gitignore", "app/a.c", "uploads/.gitignore"],
      layerOnly: ["uploads/photo"],
    });
    expect([read(root, "uploads/photo"), has(root, "dist/.gitignore")]).toEqual(["only copy", true]);
  });

  test("empty folders go with what a command removes, and a folder can take a link's place", async () => {
    const root = makeFolder({ ".gitignore": "tmp/\n", "a/x": "x", "b/x": "x" });
    for (const folder of ["a/empty", "b/empty/inner", "tmp"]) mkdirSync(join(root, folder), { recursive: true });
    symlinkSync("a", join(commitAll(root), "link"));
    const { shell } = await openRunner(name, root);
    const result = await shell("rm -r a b tmp link; echo file > b; mkdir link; echo inner > link/x");
    expect(result).toMatchObject({ landed: ["a/x", "b", "b/x", "link", "link/x"], takenBack: [] });
    expect([has(root, "a"), has(root, "tmp")]).toEqual([false, true]);
  });

  test("a file that the user saves or deletes while a command runs stays theirs", async () => {
    const root = commitAll(makeFolder({ saved: "old\n", deleted: "old\n", free: "old\n", "gone/a": "a" }));
    const { shell, runner } = await openRunner(name, root);
    const { folder } = runner.scratch();
    const script =
      'for f in saved deleted free made; do echo job > $f; done; rm -r gone; echo > "$TMPDIR/ready"; until [ -e "$TMPDIR/go" ]; do sleep 0.01; done';
    const running = shell(script);
    await expect.poll(() => has(folder, "ready"), { timeout: 60_000 }).toBe(true);
    writeFiles(root, { saved: "user\n", made: "user\n", "gone/new": "user\n", other: "user\n" });
    git(root, "rm", "--quiet", "deleted");
    writeFileSync(join(folder, "go"), "");
    const result = await running;
    expect(result.landed).toEqual(["free", "gone/a"]);
    expect(causes(result)).toMatchObject({ saved: "overtaken", made: "overtaken", deleted: "overtaken" });
    expect(has(root, "deleted")).toBe(false);
    expect((await shell("cat saved made gone/new other free")).output).toBe("user\nuser\nuser\nuser\njob\n");
  });

  test("half a move does not land, and a large file can be renamed", async () => {
    const root = commitAll(makeFolder({ "src/a": "only copy\n", "src/big": "x".repeat(3_000_000) }));
    const { shell } = await openRunner(name, root, { scope: ["src"] });
    const result = await shell("mv src/a a; mv src/big src/large");
    expect(result.landed).toEqual(["src/big", "src/large"]);
    expect(causes(result)).toEqual({ a: "out_of_scope", "src/a": "half_a_move" });
    expect(read(root, "src/a")).toBe("only copy\n");
  });

  test("a link lands only if it leads to what may be read, and removing one leaves its target", async () => {
    const root = commitAll(makeFolder({ "data.txt": "data", "d/workflows/a.yml": "" }));
    const { shell } = await openRunner(name, root);
    const result = await shell(
      "ln -s data.txt brief; rm brief; ln -s ../data.txt d/link; ln -s /etc out; ln -s .env env; ln -s d .github",
    );
    expect(causes(result)).toEqual({ out: "link", env: "link", ".github": "link" });
    expect(readlinkSync(join(root, "d/link"))).toBe("../data.txt");
    expect((await shell("rm d/link")).landed).toEqual(["d/link"]);
    expect(read(root, "data.txt")).toBe("data");
  });

  test("a file and a folder can change places", async () => {
    const root = commitAll(makeFolder({ "a/deep/x": "x", b: "b" }));
    const { shell } = await openRunner(name, root);
    expect(await shell("rm -r a b; echo file > a; mkdir b; echo inner > b/x")).toMatchObject({ takenBack: [] });
    expect([read(root, "a"), read(root, "b/x")]).toEqual(["file\n", "inner\n"]);
  });

  test("nothing lands in verify mode", async () => {
    const root = commitAll(makeFolder({ a: "a" }));
    const { shell } = await openRunner(name, root, { commandsWrite: false });
    expect(causes(await shell("rm a; echo > b"))).toEqual({ a: "verify_mode", b: "verify_mode" });
    expect(git(root, "status", "--porcelain")).toBe("?? check.sh\n");
  });

  test("checks see the tree and what the baseline built, and nothing that other commands left", async () => {
    const root = commitAll(
      makeFolder({
        ".gitignore": "dist\nnode_modules\n",
        "node_modules/dep/index.js": "real\n",
        "a.txt": "old\n",
        "build.sh": "#!/bin/sh\nmkdir -p dist; echo base > dist/base; echo formatted > a.txt",
        "verify.sh":
          '#!/bin/sh\ncat a.txt dist/* node_modules/dep/index.js; cat ~/planted "$TMPDIR/planted" 2>/dev/null; true',
      }),
    );
    const { shell, run, runner } = await openRunner(name, root);
    const baseline = runner.openBaseline();
    expect(await baseline.run({ command: "./build.sh" })).toMatchObject({ exitCode: 0, wrote: ["a.txt"] });
    await baseline.close();
    expect((await run("./verify.sh")).output).toBe("old\nbase\nreal\n");
    const plant = name.startsWith("none") ? "" : 'echo > ~/planted; echo > "$TMPDIR/planted"';
    await shell(
      `echo new > a.txt; echo fake > dist/base; echo fake > dist/more; echo fake > node_modules/dep/index.js; ${plant}`,
    );
    for (const [replacements, first] of [
      [undefined, "new"],
      [new Map([["a.txt", { bytes: Buffer.from("replaced\n") }]]), "replaced"],
    ]) {
      const layer = runner.openCheckLayer(replacements);
      expect((await layer.run({ command: "./verify.sh" })).output).toBe(`${first}\nbase\nreal\n`);
      await layer.close();
    }
    expect([read(root, "a.txt"), read(root, "node_modules/dep/index.js"), has(root, "dist")]).toEqual([
      "new\n",
      "real\n",
      false,
    ]);
  });

  test("in a draft, the file tools and commands share one view and the tree stays as it is", async () => {
    const root = commitAll(makeFolder({ a: "a\n", "d/b": "b\n" }));
    const state = makeFolder();
    const target = { tree: openDraft(root, join(state, "draft")), journalFolder: join(state, "journal") };
    const { shell, call } = await openRunner(name, root, { target });
    await call("Edit", { file_path: "a", old_string: "a", new_string: "edited" });
    await call("Move", { from: "d", to: "e" });
    expect((await shell("cat a e/b > joined; ls d 2>/dev/null; ln -s joined link; rm a")).output).toBe("");
    expect((await call("Read", { file_path: "link" })).text).toMatch(/edited\n.*b$/);
    expect(await call("Read", { file_path: "a" })).toMatchObject({ error: "not_found" });
    expect((await call("Glob", { pattern: "*" })).data.paths).toEqual(["check.sh", "e/b", "joined"]);
    expect((await call("Grep", { pattern: "edited|^a$" })).text).toMatch(/^joined\W+1\W+edited/);
    expect(git(root, "status", "--porcelain")).toBe("?? check.sh\n");
  });
});
