import * as fs from "node:fs";
import { createPathPolicy } from "@understudy/policy";
import { expect, it } from "vitest";
import { createProject, folderAt, ok } from "../../../changes/test/changes/project.js";
import { COPY_LIMITS, createCopy, removeCopy } from "../../src/isolation/index.js";

const copyOf = (project, spec = {}) =>
  createCopy({
    root: project.root,
    folder: `${project.home}/copy`,
    paths: createPathPolicy(),
    env: project.env,
    mounted: false,
    ...spec,
  });

it("copies the tree as it is now, without secrets, git's data or borrowed folders", async () => {
  const project = createProject("small", { a: "a", ".env": "s", "app/id_rsa": "s" });
  project.write({ a: "dirty", new: "n", "node_modules/x/i.js": "", "app/.venv/p": "", "target/CACHEDIR.TAG": "" });
  project.sh("chmod 751 a; ln -s a link; mkfifo pipe");
  const copy = ok(await copyOf(project, { mounted: true }));
  expect(copy.origin).toEqual({ root: project.root, borrowed: ["node_modules", "app/.venv"] });
  expect(fs.readdirSync(copy.root, { recursive: true }).sort()).toEqual([
    "a",
    "app",
    "app/.venv",
    "link",
    "new",
    "node_modules",
  ]);
  expect(folderAt(copy.root, {}).snapshot()).toMatchObject({ a: "100751 dirty", link: "-> a" });
});

it("makes the project's own packages and launchers resolve to the copy", async () => {
  const project = createProject("small", { "packages/own/index.js": "module.exports = 'original'" });
  const site = ".venv/lib/python3.12/site-packages";
  project.write({
    "node_modules/dep/index.js": "module.exports = 'dependency'",
    "node_modules/.bin/tool": `#!/bin/sh\necho ${project.root}/packages ${project.root}-data`,
    [`${site}/__editable__.own.pth`]: `${project.root}/src\n`,
    "env/pyvenv.cfg": "",
    "env/bin/pytest": `#!${project.root}/env/bin/python`,
    [`${site}/certifi/cacert.pem`]: "public",
  });
  project.create("beside", "plain", { "index.js": "module.exports = 'beside'" });
  project.sh(`cd node_modules; chmod +x .bin/tool; ln -s ../packages/own relative; ln -s ${project.root}/packages/own absolute
    ln -s ../../project/packages/own roundabout; ln -s ../../beside beside`);
  const copy = ok(await copyOf(project, { env: { PATH: `${project.root}/.venv/bin:/bin` } }));
  const tree = folderAt(copy.root, project.env);
  tree.write({ "packages/own/index.js": "module.exports = 'copy'" });
  const loaded = tree.run(
    process.execPath,
    "-p",
    "['relative','absolute','roundabout','dep','beside'].map(require).join()",
  );
  expect(loaded).toBe("copy,copy,copy,dependency,beside\n");
  expect(tree.sh("node_modules/.bin/tool")).toBe(`${copy.root}/packages ${project.root}-data\n`);
  expect([`${site}/__editable__.own.pth`, `${site}/certifi/cacert.pem`].map(tree.read)).toEqual([
    `${copy.root}/src\n`,
    "public",
  ]);
  expect(tree.read("env/bin/pytest")).toBe(`#!${copy.root}/env/bin/python`);
  expect(copy.env.PATH).toBe(`${copy.root}/.venv/bin:/bin`);
});

it("finds packages hoisted above a sub-folder workspace", async () => {
  const project = createProject("small", { "app/index.js": "module.exports = 'original'" });
  project.write({ "node_modules/@scope/dep/index.js": "module.exports = 'dependency'" });
  project.sh("ln -s ../app node_modules/app");
  const tree = folderAt(ok(await copyOf(project, { root: project.at("app") })).root, project.env);
  tree.write({ "index.js": "module.exports = 'copy'" });
  expect(tree.run(process.execPath, "-p", "['app','@scope/dep'].map(require).join()")).toBe("copy,dependency\n");
});

it("refuses an environment outside the workspace that imports the original", async () => {
  const project = createProject("plain");
  const venv = project.create("venv", "plain", { "lib/python3.12/site-packages/own.pth": project.root });
  expect(await copyOf(project, { env: { VIRTUAL_ENV: venv.root } })).toMatchObject({ code: "resolves_to_original" });
  ok(await copyOf(project, { env: { VIRTUAL_ENV: venv.root }, mounted: true }));
});

it("refuses a tree past the limit and leaves nothing behind", async () => {
  const project = createProject("plain", { huge: "" });
  fs.truncateSync(project.at("huge"), COPY_LIMITS.bytes + 1);
  expect(await copyOf(project)).toMatchObject({ ok: false, code: "too_large" });
  expect(fs.existsSync(`${project.home}/copy`)).toBe(false);
});

it("removes a copy, read-only folders too, without following its links", async () => {
  const project = createProject("plain", { "src/a": "a" });
  const copy = ok(await copyOf(project));
  folderAt(copy.root, project.env).sh(`ln -s ${project.root}/src src/link; chmod 500 src`);
  ok(await removeCopy(`${project.home}/copy`));
  expect([fs.existsSync(`${project.home}/copy`), project.read("src/a")]).toEqual([false, "a"]);
});

it("stops copying when the job is cancelled, and leaves nothing behind", async () => {
  const project = createProject("small", { a: "a" });
  expect(await copyOf(project, { signal: AbortSignal.abort() })).toMatchObject({ ok: false, code: "cancelled" });
  expect(fs.existsSync(`${project.home}/copy`)).toBe(false);
});
