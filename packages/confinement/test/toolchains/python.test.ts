import { spawnSync } from "node:child_process";
import { copyFileSync, mkdirSync, readdirSync, symlinkSync, utimesSync } from "node:fs";
import { basename, join } from "node:path";
import { expect, test } from "vitest";
import {
  ALL,
  CONFINING,
  describeEach,
  FLAT,
  hasEveryToolchain,
  isInstalled,
  makeFolder,
  openJob,
  patchOf,
  runBare,
  SECRET,
  writeFiles,
} from "../fixtures.js";

/** One that can make an editable install without a download. */
const INSTALLER = ["/usr/bin/python3", "python3"].find(
  (python) => spawnSync(python, ["-c", "import setuptools.command.editable_wheel, pip, wheel"]).status === 0,
);
const pythonTest = test.runIf(isInstalled("python3"));
const pipTest = test.runIf(hasEveryToolchain || INSTALLER);

/** Setuptools writes a path file for a `src` folder, and an import hook for a package at the top. */
const makePackage = (folder, files = {}) =>
  makeFolder({
    "pyproject.toml": '[project]\nname = "answer"\nversion = "1"\nscripts = { answer = "answer:main" }\n',
    [`${folder}/__init__.py`]: "def main(): print('original')",
    ...files,
  });

function installEditable(project, environment) {
  runBare([INSTALLER, "-m", "venv", "--without-pip", "--system-site-packages", environment]);
  const options = ["--isolated", "--no-index", "--no-build-isolation", "--no-cache-dir", "--no-deps"];
  runBare([join(environment, "bin/python"), "-m", "pip", "install", ...options, "--editable", project]);
}

describeEach(CONFINING, (name) => {
  pythonTest("a virtual environment finds an interpreter that is not on PATH, and nothing beside it", async () => {
    const where = "import os, sys; print(os.path.realpath(sys.executable), os.path.dirname(os.__file__), sep='\\n')";
    const [program, library] = runBare(["python3", "-c", where]).split("\n");
    const [prefix, root] = [makeFolder({ "notes.txt": SECRET }), makeFolder()];
    for (const folder of ["bin", "lib"]) mkdirSync(join(prefix, folder));
    copyFileSync(program, join(prefix, "bin/python3"));
    symlinkSync(library, join(prefix, "lib", basename(library)));
    runBare([join(prefix, "bin/python3"), "-m", "venv", "--without-pip", ".venv"], root);
    const script = `.venv/bin/python -c "import sys; print(sys.base_prefix)"; cat ${prefix}/notes.txt 2>&-`;
    expect((await openJob(name, root).shell(script)).output).toBe(`${prefix}\n`);
  });

  pythonTest("an interpreter that is given by its path has its packages, also in a script", async () => {
    const environment = makeFolder();
    runBare(["python3", "-m", "venv", "--without-pip", environment]);
    const [version] = readdirSync(join(environment, "lib"));
    writeFiles(environment, { [`lib/${version}/site-packages/installed.py`]: 'print("installed")' });
    const python = join(environment, "bin/python");
    expect((await openJob(name, makeFolder()).run([python, "-m", "installed"])).output).toBe("installed\n");
    expect((await openJob(name, makeFolder()).shell(`true && ${python} -m installed`)).output).toBe("installed\n");
  });

  pipTest.for(["src/answer", "answer"])(
    "a sibling's %s, installed as editable, runs without its secrets",
    async (folder) => {
      const [sibling, root] = [makePackage(folder, { ".env": SECRET }), makeFolder()];
      installEditable(sibling, join(root, ".venv"));
      expect((await openJob(name, root).shell(`answer; cat ${sibling}/.env 2>&-`)).output).toBe("original\n");
    },
  );
});

describeEach([...FLAT, "none mirror"], (name) => {
  pipTest.for([
    ["answer", "inside"],
    ["src/answer", "outside"],
  ])("%s, installed as editable %s the project, is the layer's", async ([folder, where]) => {
    const root = makePackage(folder);
    const environment = join(where === "inside" ? root : makeFolder(), ".venv");
    installEditable(root, environment);
    const env = { ...process.env, VIRTUAL_ENV: environment, PATH: `${environment}/bin:${process.env.PATH}` };
    const patch = patchOf({ [`${folder}/__init__.py`]: "def main(): print('layer')" });
    expect((await openJob(name, root, { env }).run(["answer"], { patch })).output).toBe("layer\n");
  });
});

describeEach(CONFINING, (name) => {
  pythonTest("the next command finds the bytecode of a settled file", async () => {
    const root = makeFolder({ "answer.py": "print(1)" });
    utimesSync(join(root, "answer.py"), 1e9, 1e9);
    const { shell } = openJob(name, root);
    await shell("python3 -c 'import answer'");
    expect((await shell("python3 -v -c 'import answer' 2>&1")).output).toMatch(/answer\.\S+\.pyc matches/);
    expect(readdirSync(root)).toEqual(["answer.py"]);
  });
});

describeEach(ALL, (name) => {
  pythonTest("an edit of the same size, in the same second, is what runs", async () => {
    const root = makeFolder();
    const { shell } = openJob(name, root);
    // A second that is not over when the first command starts, however slow the machine is.
    const second = Math.ceil(Date.now() / 1000) + 600;
    for (const value of [1, 2]) {
      writeFiles(root, { "answer.py": `print(${value})` });
      utimesSync(join(root, "answer.py"), second + value / 10, second + value / 10);
      expect((await shell("python3 -c 'import answer'")).output).toBe(`${value}\n`);
    }
  });
});
