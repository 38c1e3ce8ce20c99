import { existsSync, lstatSync, mkdirSync, readdirSync, readlinkSync, renameSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ALL, changesOf, describeEach, makeFolder, openJob, patchOf, read, writeFiles } from "./fixtures.js";

const LIST = "find . -type f | sort | xargs grep -H .";

describeEach(ALL, (name) => {
  test("lists what a command changed, and leaves the project alone", async () => {
    const root = makeFolder({ a: "a", b: "b", same: "s", mode: "m", "old/x": "x", "old/deep/y": "y" });
    const { shell, layers } = openJob(name, root);
    const ran = await shell("printf A >a; rm b; printf s >same; chmod +x mode; rm -r old; mkdir new; printf n >new/n");
    expect(changesOf(ran)).toEqual({ a: "A", b: null, mode: "m", "old/x": null, "old/deep/y": null, "new/n": "n" });
    expect(ran.removedFolders.toSorted()).toEqual(["old", "old/deep"]);
    expect(readdirSync(root).sort()).toEqual(["a", "b", "mode", "old", "same"]);
    expect(read(root, "a")).toBe("a");
    expect(layers.kind()).toBe(name.split(" ")[1]);
    const next = await shell(LIST);
    expect(next.output).toBe("./a:A\n./mode:m\n./new/n:n\n./same:s\n");
    expect(next.changes).toEqual([]);
  });

  test("sees what a folder lost when it was removed and made again", async () => {
    const root = makeFolder({ "d/one": "1", "d/two": "2", "d/in/three": "3", "d/in/four": "4" });
    const { shell, layer } = openJob(name, root);
    const ran = await shell("rm -r d; mkdir -p d/in; printf 1 >d/one; printf 5 >d/in/five");
    expect(changesOf(ran)).toEqual({ "d/two": null, "d/in/three": null, "d/in/four": null, "d/in/five": "5" });
    await layer.forget(["d/in/three"]);
    expect((await shell(LIST)).output).toBe("./d/in/five:5\n./d/in/three:3\n./d/one:1\n");
  });

  test("swaps files and folders, and forgets that again", async () => {
    const root = makeFolder({ file: "f", "folder/x": "x" });
    const { shell, layer } = openJob(name, root);
    const ran = await shell("rm -r file folder; mkdir file; printf y >file/y; printf g >folder");
    expect(changesOf(ran)).toEqual({ file: null, "file/y": "y", folder: "g", "folder/x": null });
    expect((await shell(LIST)).output).toBe("./file/y:y\n./folder:g\n");
    await layer.forget([...ran.changes.map(({ path }) => path), ...ran.removedFolders]);
    expect((await shell(LIST)).output).toBe("./file:f\n./folder/x:x\n");
  });

  test("keeps an empty folder, but not one whose files were forgotten", async () => {
    const { shell, layer } = openJob(name, makeFolder({ a: "a" }));
    await shell("mkdir -p build new/deep; echo >new/deep/file");
    await layer.forget(["new/deep/file"]);
    expect((await shell("ls")).output).toBe("a\nbuild\n");
  });

  test("shows the project as it is at each start, and lets a leftover lapse", async () => {
    const root = makeFolder({ kept: "1", edited: "1", removed: "1", "gone/x": "1" });
    const { shell } = openJob(name, root);
    await shell("for f in kept edited removed added; do echo layer >$f; done; rm -r gone");
    writeFiles(root, { edited: "user", added: "user", "gone/new": "user" });
    rmSync(join(root, "removed"));
    expect((await shell(LIST)).output).toBe("./added:user\n./edited:user\n./gone/new:user\n./kept:layer\n");
  });

  test("shows a patch, and lets a leftover on it lapse when it changes", async () => {
    const root = makeFolder({ a: "a", b: "b" });
    const { shell } = openJob(name, root);
    const patch = patchOf({ a: "patched", b: null, "new/c": "c" });
    const ran = await shell(`${LIST}; printf layer >a`, { patch });
    expect(ran.output).toBe("./a:patched\n./new/c:c\n");
    expect(changesOf(ran)).toEqual({ a: "layer" });
    expect((await shell("cat a", { patch })).output).toBe("layer");
    expect((await shell("cat a", { patch: patchOf({ a: "again" }) })).output).toBe("again");
    expect((await shell(LIST)).output).toBe("./a:a\n./b:b\n");
    expect(read(patch.get("a"))).toBe("patched");
  });

  test("shows no folder that goes with the patch, unless something is left in it", async () => {
    const root = makeFolder({ "a/b/x": "x", "c/x": "x", "d/x": "x", "d/y": "y", "e/x": "x" });
    mkdirSync(join(root, "a/empty"));
    const { shell } = openJob(name, root);
    const patch = patchOf({ "a/b/x": null, "c/x": null, "d/x": null, "e/x": null, "e/new/z": "z" });
    const drafted = { patch, removedFolders: ["a", "a/b", "a/empty", "d", "e"] };
    const folders = async (command) => (await shell("find * -type d | sort | xargs", command)).output;
    expect([await folders(drafted), await folders(drafted)]).toEqual(["c d e e/new\n", "c d e e/new\n"]);
    expect(changesOf(await shell("mkdir -p a/b; printf w >a/b/w", drafted))).toEqual({ "a/b/w": "w" });
    expect((await shell("ls a/b", drafted)).output).toBe("w\n");
    expect([await folders(), (await shell("ls a/b")).output]).toEqual(["a a/b a/empty c d e\n", "w\nx\n"]);
  });

  test("keeps branches apart, with their homes and scratch folders", async () => {
    const first = openJob(name, makeFolder({ a: "a" }));
    await first.shell("echo first >built; echo first >dropped");
    const [worker, check] = [first.branch(), first.branch()];
    await worker.shell('echo worker >>built; echo worker >more; echo >"$TMPDIR/note"');
    await worker.layer.forget(["dropped"]);
    expect((await check.shell(`${LIST}; ls "$TMPDIR" | grep note`)).output).toBe(
      "./a:a\n./built:first\n./dropped:first\n",
    );
    const deeper = worker.branch();
    await check.layer.close();
    expect((await deeper.shell(LIST)).output).toBe("./a:a\n./built:first\n./built:worker\n./more:worker\n");
    expect(await check.attempt(["true"])).toMatchObject({ ok: false, code: "closed" });
  });

  test("shares the scratch folder with the server", async () => {
    const { shell, layer } = openJob(name, makeFolder());
    const scratch = layer.scratch();
    writeFiles(scratch.folder, { in: "hello" });
    const ran = await shell(`cp "$TMPDIR/in" ${scratch.shownAt}/out`);
    expect(read(scratch.folder, "out")).toBe("hello");
    expect(ran.changes).toEqual([]);
  });

  test("lets commands write installed packages, and does not list that", async () => {
    const root = makeFolder({ "node_modules/p/index.js": "1", ".venv/pyvenv.cfg": "" });
    const { shell } = openJob(name, root);
    const ran = await shell("echo 2 >node_modules/p/index.js && echo 3 >.venv/new");
    expect(ran).toMatchObject({ exitCode: 0, changes: [] });
    expect((await shell("cat node_modules/p/index.js .venv/new")).output).toBe("2\n3\n");
    expect(read(root, "node_modules/p/index.js")).toBe("1");
  });

  test("follows no link that a command left", async () => {
    const outside = makeFolder({ x: "outside" });
    const root = makeFolder({ "d/x": "x", data: "data" });
    const { shell, layer } = openJob(name, root);
    const ran = await shell(`rm -r d; ln -s ${outside} d; ln -s data link; rm link`);
    expect(ran.changes.map(({ path }) => path).sort()).toEqual(["d", "d/x"]);
    expect(readlinkSync(ran.changes.find(({ path }) => path === "d").file)).toBe(outside);
    await shell("true", { patch: patchOf({ "d/new": "patched" }) });
    await layer.forget(["d/x"]);
    expect((await shell("cat d/x data")).output).toBe("xdata");
    expect(readdirSync(outside)).toEqual(["x"]);
    expect(read(outside, "x")).toBe("outside");
  });

  test("shows a folder's leftovers no more once the user has made it a link", async () => {
    const outside = makeFolder();
    const root = makeFolder({ "d/x": "x" });
    const { shell } = openJob(name, root);
    await shell("echo >d/new");
    rmSync(join(root, "d"), { recursive: true });
    symlinkSync(outside, join(root, "d"));
    expect((await shell("readlink d")).output).toBe(`${outside}\n`);
    expect(lstatSync(join(root, "d")).isSymbolicLink()).toBe(true);
  });

  test("tells exactly which paths the user changed while a command ran", async () => {
    const files = ["edited", "removed", "untouched", "justBefore", "moved/x", "spare/x", "beside/x"];
    const root = makeFolder(Object.fromEntries(files.map((path) => [path, "1"])));
    const { shell } = openJob(name, root);
    await shell("true");
    writeFiles(root, { justBefore: "2" });
    const onOutput = () => {
      writeFiles(root, { edited: "2", added: "2", "beside/y": "2" });
      rmSync(join(root, "removed"));
      renameSync(join(root, "moved"), join(root, "away"));
      renameSync(join(root, "spare"), join(root, "moved"));
    };
    const ran = await shell("echo layer >edited; echo started", { onOutput });
    const asked = [...files, "added", "away/x", "never", "moved/never", "new/never"];
    expect(asked.filter(ran.wasOvertaken)).toEqual(["edited", "removed", "moved/x", "spare/x", "added", "away/x"]);
    expect((await shell("cat edited")).output).toBe("2");
  });

  test("makes nothing until it is needed, and leaves no layer behind", async () => {
    const stateFolder = join(makeFolder(), "state");
    const { shell, layers } = openJob(name, makeFolder(), { stateFolder });
    layers.first.branch();
    expect(existsSync(stateFolder)).toBe(false);
    await shell("mkdir -p locked/in; echo >locked/in/file; chmod 0 locked/in locked");
    await layers.close();
    expect(readdirSync(join(stateFolder, "jobs"))).toEqual([]);
  });
});
