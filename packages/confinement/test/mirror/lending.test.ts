import { readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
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
  test("removing a lent folder leaves the original whole, and a write that got through is reported", async () => {
    const root = makeProject();
    const { shell } = openJob(name, root);
    const removed = await shell("cat data/1/file; rm -r data/1 data/2/file");
    expect([removed.output, removed.doubt, read(root, "data/1/file")]).toEqual(["kept", undefined, "kept"]);
    expect((await shell("echo more >>data/0/file")).doubt).toMatch(/^data\/0\/file changed in the project itself/);
  });
});
