import { execFileSync } from "node:child_process";
import { mkdirSync, readdirSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import {
  CONFINING,
  commitAll,
  describeEach,
  git,
  isInstalled,
  makeFolder,
  openJob,
  SECRET,
  writeFiles,
} from "./fixtures.js";

const hasPython = isInstalled("python3");

/** Makes a virtual environment, and gives its folder of packages. */
function makeEnvironment(folder) {
  execFileSync("python3", ["-m", "venv", "--without-pip", folder]);
  return join(folder, "lib", readdirSync(join(folder, "lib"))[0], "site-packages");
}

function link(target, path) {
  mkdirSync(dirname(path), { recursive: true });
  symlinkSync(target, path);
}

describeEach(CONFINING, (name) => {
  test("a virtual environment finds an interpreter that is not on PATH, and nothing beside it", async () => {
    const prefix = makeFolder({
      "bin/python3.13": '#!/bin/sh\ncat "$(dirname "$(readlink "$0")")/../lib/python3.13/os.py"',
      "lib/python3.13/os.py": "library\n",
      "notes.txt": SECRET,
    });
    const root = makeFolder({ ".venv/pyvenv.cfg": `home = ${prefix}/bin\n` });
    link(join(prefix, "bin/python3.13"), join(root, ".venv/bin/python"));
    expect((await openJob(name, root).shell(`python; cat ${prefix}/notes.txt 2>&-`)).output).toBe("library\n");
  });

  test.skipIf(!hasPython)("an interpreter that is given by its path has its packages, also in a script", async () => {
    const environment = makeFolder();
    writeFiles(makeEnvironment(environment), { "installed.py": 'print("installed")' });
    const python = join(environment, "bin/python");
    expect((await openJob(name, makeFolder()).run([python, "-m", "installed"])).output).toBe("installed\n");
    expect((await openJob(name, makeFolder()).shell(`true && ${python} -m installed`)).output).toBe("installed\n");
  });

  test("naming a program opens no folder that is not a runtime", async () => {
    const other = makeFolder({ "bin/tool": "#!/bin/sh\n", "lib/notes.txt": SECRET });
    const { output } = await openJob(name, makeFolder()).shell(`${other}/bin/tool; cat ${other}/lib/notes.txt`);
    expect(output).not.toContain(SECRET);
  });

  test.skipIf(!hasPython)("an editable install of a sibling is imported, without the sibling's secrets", async () => {
    const sibling = makeFolder({ "pyproject.toml": "", "src/sibling.py": 'print("sibling")', ".env": SECRET });
    const root = makeFolder();
    writeFiles(makeEnvironment(join(root, ".venv")), { "sibling.pth": `${sibling}/src\n` });
    expect((await openJob(name, root).shell(`python -m sibling; cat ${sibling}/.env 2>&-`)).output).toBe("sibling\n");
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

  test("a build cache lasts between a project's jobs, and the worker cannot write the checks'", async () => {
    const [root, stateFolder] = [makeFolder(), makeFolder()];
    async function addToCache(project, word, isCheck) {
      const { shell, layers } = openJob(name, project, { stateFolder });
      const ran = await shell(`mkdir -p "$GOCACHE"; cd "$GOCACHE"; touch ${word}; echo *`, { isCheck });
      await layers.close();
      return ran.output.trim();
    }
    expect(await addToCache(root, "a", true)).toBe("a");
    expect(await addToCache(root, "planted", false)).toBe("planted");
    expect(await addToCache(root, "b", true)).toBe("a b");
    expect(await addToCache(makeFolder(), "c", true)).toBe("c");
  });
});
