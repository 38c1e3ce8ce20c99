import { readdirSync, rmSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { chooseLarge } from "../../src/layer/mirror/lending.js";
import { createSnapshot } from "../../src/layer/mirror/snapshot.js";
import {
  CONFINING,
  changesOf,
  commitAll,
  describeEach,
  makeFolder,
  OVERLAY,
  openJob,
  patchOf,
  read,
  SECRET,
  writeFiles,
} from "../fixtures.js";

vi.mock("../../src/layer/mirror/spec.js", () => ({ COPY_LIMITS: { bytes: 2 ** 30, entries: 20 } }));

const filler = (folder) => Object.fromEntries(Array.from({ length: 60 }, (_, at) => [`${folder}/${at}/file`, "kept"]));

function makeProject() {
  const root = commitAll(makeFolder({ ".gitignore": "data/\nsmall/\ntarget/\nnode_modules/", "lib/a": "original" }));
  return writeFiles(root, { ...filler("data"), "data/.env": SECRET, "small/a": "kept" });
}

describeEach(
  CONFINING.filter((name) => name !== OVERLAY),
  (name) => {
    test("a large ignored folder can be read as it is now, but not changed, and its secrets stay closed", async () => {
      const root = makeProject();
      const { shell } = openJob(name, root);
      const ran = await shell("cat data/.env; echo >data/0/file; rm -r data/1 data/; echo layer >small/a");
      expect(ran.output).not.toContain(SECRET);
      expect([changesOf(ran), read(root, "data/0/file"), read(root, "data/1/file")]).toEqual([
        { "small/a": "layer\n" },
        "kept",
        "kept",
      ]);
      writeFiles(root, { "data/new": "user" });
      expect((await shell(`cat data/new ${root}/data/0/file; git status --short`)).output).toBe("userkept");
    });

    test("a patch inside it is shown beside the rest", async () => {
      const root = makeProject();
      const ran = await openJob(name, root).shell("cat data/0/file data/1/file", {
        patch: patchOf({ "data/0/file": "layer " }),
      });
      expect([ran.output, read(root, "data/0/file")]).toEqual(["layer kept", "kept"]);
    });

    test("large build output is left out, so that it can be built again", async () => {
      const root = writeFiles(makeProject(), { ...filler("target"), "target/CACHEDIR.TAG": "" });
      expect((await openJob(name, root).shell("mkdir target && echo >target/app && ls target")).output).toBe("app\n");
      expect(readdirSync(join(root, "target"))).toHaveLength(61);
    });

    test("what was too large is copied once it is small, or is source on another branch", async () => {
      const root = writeFiles(makeProject(), { ...filler("target"), "target/CACHEDIR.TAG": "" });
      const stateFolder = makeFolder();
      const replace = (folder, files) => {
        rmSync(join(root, folder), { recursive: true });
        writeFiles(root, files);
      };
      const first = openJob(name, root, { stateFolder });
      await first.shell("true");
      replace("target", { ".gitignore": "data/", "target/arm.c": "source" });
      expect((await first.shell("cat target/arm.c")).output).toBe("source");
      await first.layers.close();
      replace("data", { "data/a": "small" });
      const ran = await openJob(name, root, { stateFolder }).shell("printf er >>data/a; cat data/a");
      expect([ran.output, read(root, "data/a")]).toEqual(["smaller", "small"]);
    });

    test("among very many packages, the project's own are the layer's, and caches can be written", async () => {
      const root = writeFiles(makeProject(), filler("node_modules"));
      symlinkSync("../lib", join(root, "node_modules/lib"));
      const script = "cat node_modules/lib/a node_modules/0/file; mkdir node_modules/.cache";
      const ran = await openJob(name, root).shell(script, { patch: patchOf({ "lib/a": "layer " }) });
      expect(ran).toMatchObject({ exitCode: 0, output: "layer kept" });
    });
  },
);

describeEach(["none mirror"], (name) => {
  test("a large ignored folder is copied, since nothing would stop a write through a link", async () => {
    const root = makeProject();
    const ran = await openJob(name, root).shell("echo more >>data/0/file; chmod 0 data/1/file; cat data/0/file");
    expect([ran.output, read(root, "data/0/file")]).toEqual(["keptmore\n", "kept"]);
    expect(statSync(join(root, "data/1/file")).mode & 0o777).toBe(0o644);
  });
});

test("unconfined, one that the disk has no room for is left out", async () => {
  const project = createSnapshot({ root: makeProject(), marker: "" });
  await project.refresh();
  const weighing = { project, limits: { bytes: 100, entries: 1000 }, spec: { isDependency: () => false } };
  const choose = (room) => chooseLarge(["data", "small"], { ...weighing, reserveRoom: (_, bytes) => bytes <= room });
  expect([choose(1000), choose(100)]).toEqual([[], [["data", "omitted"]]]);
});
