import { spawnSync } from "node:child_process";
import { copyFileSync, mkdirSync, readdirSync, symlinkSync } from "node:fs";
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

describeEach(ALL, (name) => {
  pythonTest("a package that was imported and then deleted is gone", async () => {
    const { run } = openJob(name, makeFolder({ "legacy/__init__.py": "" }));
    const command = ["python3", "-c", "import legacy"];
    expect((await run(command)).exitCode).toBe(0);
    const drafted = { patch: patchOf({ "legacy/__init__.py": null }), removedFolders: ["legacy"] };
    expect((await run(command, drafted)).output).toMatch(/No module named/);
  });

  pythonTest("an edit of the same size, in the same second, is what runs", async () => {
    const { shell } = openJob(name, makeFolder());
    const edit = (value) => `echo 'print(${value})' > a.py; touch -t 202001010000 a.py; python3 -c 'import a'`;
    expect((await shell(`${edit(1)}; ${edit(2)}`)).output).toBe("1\n2\n");
  });
});
