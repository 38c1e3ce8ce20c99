import { mkdirSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { CONFINING, commitAll, describeEach, git, makeFolder, openJob, SECRET, writeFiles } from "./fixtures.js";

function link(target, path) {
  mkdirSync(dirname(path), { recursive: true });
  symlinkSync(target, path);
}

describeEach(CONFINING, (name) => {
  test("naming a program opens no folder that is not a runtime", async () => {
    const other = makeFolder({ "bin/tool": "#!/bin/sh\n", "lib/notes.txt": SECRET });
    const { output } = await openJob(name, makeFolder()).shell(`${other}/bin/tool; cat ${other}/lib/notes.txt`);
    expect(output).not.toContain(SECRET);
  });

  test("a package that is linked in from a sibling is found, unless the repository brought the link along", async () => {
    const sibling = makeFolder({ "package.json": "{}", "index.js": 'console.log("sibling")' });
    const root = makeFolder();
    link(sibling, join(root, "node_modules/@team/sibling"));
    expect((await openJob(name, root).node('require("@team/sibling")')).output).toBe("sibling\n");
    expect((await openJob(name, commitAll(root)).node('require("@team/sibling")')).exitCode).toBe(1);
  });

  test.for(["inside", "beside"])("a linked worktree %s the main checkout uses its node_modules", async (where) => {
    const main = commitAll(makeFolder({ ".gitignore": "node_modules\n.env\n", "a.js": 'require("dep")' }));
    writeFiles(main, { "node_modules/dep/index.js": 'console.log("dep")', ".env": SECRET });
    const root = join(where === "inside" ? join(main, ".worktrees") : makeFolder(), "fix");
    git(main, "worktree", "add", root);
    if (where === "beside") link(join(main, "node_modules"), join(root, "node_modules"));
    expect((await openJob(name, root).shell(`node a.js; cat ${main}/.env 2>&-`)).output).toBe("dep\n");
  });

  test("a program in a folder of the project that PATH names is found", async () => {
    const root = makeFolder({ "bin/lint": "#!/bin/sh\necho own" });
    const env = { ...process.env, PATH: `${root}/bin:${process.env.PATH}` };
    expect((await openJob(name, root, { env }).run("lint")).output).toBe("own\n");
  });
});
