import { execFileSync } from "node:child_process";
import { readdirSync, symlinkSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { expect, test } from "vitest";
import {
  CONFINING,
  commitAll,
  describeEach,
  isInstalled,
  makeFolder,
  openJob,
  passes,
  runBare,
  SECRET,
  writeFiles,
} from "./fixtures.js";

const REPOSITORY = join(import.meta.dirname, "../../..");
const manifest = (fields) => JSON.stringify({ version: "1.0.0", ...fields });

describeEach(CONFINING, (name) => {
  test("npm runs a project's tests beside a hidden .npmrc, and npx downloads nothing", async () => {
    const root = makeFolder({
      "package.json": manifest({ name: "app", scripts: { test: "node --test" } }),
      "a.test.js": 'require("node:test")("adds", () => require("node:assert").equal(require("dep"), 2));',
      "node_modules/dep/index.js": "module.exports = 2;",
      ".npmrc": `//localhost/:_authToken=${SECRET}\n`,
    });
    const env = { ...process.env, npm_config_registry: "http://127.0.0.1:9/" };
    const { run } = openJob(name, root, { env, options: { pass_env: ["npm_config_registry"] } });
    expect(await run("npm test")).toMatchObject(passes("pass 1"));
    const absent = await run("npx mocha");
    expect(absent.exitCode).toBe(1);
    expect(readdirSync(join(root, "node_modules")).filter((entry) => !entry.startsWith("."))).toEqual(["dep"]);
  });

  test.runIf(isInstalled("openssl"))("npm and Node read a tracked .npmrc, .env.test and TLS key", async () => {
    const root = makeFolder({
      "package.json": manifest({ name: "app", scripts: { test: "node --env-file=.env.test tls.cjs" } }),
      "tls.cjs": `const { env, stdout } = process;
        const pem = require("node:fs").readFileSync("server.pem");
        require("node:tls").createSecureContext({ key: pem, cert: pem });
        stdout.write(env.MODE + " " + env.npm_config_save_prefix);`,
      ".env.test": "MODE=testing\n",
      ".npmrc": "save-prefix=~\n",
    });
    const request = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=test -keyout server.pem -out server.pem";
    runBare(request.split(" "), root);
    expect(await openJob(name, commitAll(root)).run("npm test")).toMatchObject(passes("testing ~"));
  });

  test("vitest runs with a config file, its caches and a hidden .env", async () => {
    const root = makeFolder({
      "package.json": manifest({ name: "app", type: "module" }),
      "vitest.config.ts": "export default { test: { globals: true } };",
      "a.test.ts": 'test("adds", () => expect([1 + 1, import.meta.env.VITE_KEY]).toEqual([2, undefined]));',
      "node_modules/.bin/vitest": `#!/bin/sh\nexec node ${REPOSITORY}/node_modules/vitest/vitest.mjs "$@"`,
      ".env": `VITE_KEY=${SECRET}\n`,
    });
    const { run } = openJob(name, root, { options: { readable_paths: [join(REPOSITORY, "node_modules")] } });
    expect(await run("node_modules/.bin/vitest run")).toMatchObject(passes("1 passed"));
  });

  test.skipIf(!isInstalled("pnpm"))("pnpm runs a sub-package that depends on its sibling", async () => {
    const top = makeFolder({
      "package.json": manifest({ name: "top", private: true }),
      "pnpm-workspace.yaml": "packages: [packages/*]\n",
      "packages/lib/package.json": manifest({ name: "lib" }),
      "packages/lib/index.js": 'module.exports = "from the sibling";',
      "packages/app/package.json": manifest({
        name: "app",
        scripts: { test: "node t.js" },
        dependencies: { lib: "workspace:*" },
      }),
      "packages/app/t.js": 'console.log(require("lib"));',
      ".npmrc": `//localhost/:_authToken=${SECRET}\n`,
    });
    const env = { PATH: process.env.PATH, HOME: makeFolder(), npm_config_update_notifier: "false" };
    execFileSync("pnpm", ["install", "--offline"], { cwd: top, env, stdio: "pipe" });
    const { run } = openJob(name, join(top, "packages/app"));
    expect(await run("pnpm test")).toMatchObject(passes("from the sibling"));
  });

  test.skipIf(!isInstalled("python3"))("Python runs in the project's virtual environment", async () => {
    const root = makeFolder({
      "test_a.py": `import multiprocessing, tempfile, unittest, installed
class A(unittest.TestCase):
    def test_a(self):
        with tempfile.TemporaryFile(), multiprocessing.Pool(1) as pool:
            self.assertEqual(pool.map(abs, [installed.VALUE]), [2])
`,
    });
    execFileSync("python3", ["-m", "venv", "--without-pip", ".venv"], { cwd: root });
    const [version] = readdirSync(join(root, ".venv/lib"));
    writeFiles(root, { [`.venv/lib/${version}/site-packages/installed.py`]: "VALUE = -2\n" });
    const { run } = openJob(name, root);
    for (const python of ["python", ".venv/bin/python"]) {
      expect(await run([python, "-m", "unittest"])).toMatchObject(passes("\nOK\n"));
    }
  });

  test.skipIf(!isInstalled("cargo"))("cargo tests against a fetched dependency, and does not build twice", async () => {
    const crate = (title) => `[package]\nname = "${title}"\nversion = "0.1.0"\nedition = "2021"\n`;
    const dependency = commitAll(makeFolder({ "Cargo.toml": crate("dep"), "src/lib.rs": "pub const TWO: u8 = 2;\n" }));
    const root = makeFolder({
      "Cargo.toml": `${crate("app")}[dependencies]\ndep = { git = "file://${dependency}" }\n`,
      "src/lib.rs": "#[test]\nfn adds() { assert_eq!(1 + 1, dep::TWO); }\n",
    });
    const env = { ...process.env, CARGO_HOME: makeFolder({ "config.toml": "[build]\njobs = 1\n" }) };
    execFileSync("cargo", ["fetch"], { cwd: root, env, stdio: "pipe" });
    const first = openJob(name, root, { env });
    expect(await first.run("cargo test --lib")).toMatchObject(passes("1 passed"));
    expect((await first.branch().run("cargo test --lib")).output).not.toContain("Compiling");
  });

  test.skipIf(!isInstalled("cc"))("make compiles and runs a program", async () => {
    const root = makeFolder({
      Makefile: "test: app stamp\n\t./app\nstamp:\n\ttouch $@\n",
      "app.c": '#include <stdio.h>\nint main(void) { puts("built"); }\n',
    });
    expect(await openJob(name, commitAll(root)).run("make -j2 test")).toMatchObject(passes("built\n"));
  });

  test("toolchains under the home folder work, and the credentials beside them stay closed", async () => {
    const shim = (target) => `#!/bin/sh\nexec ${target}\n`;
    const home = makeFolder({
      ".nvm/versions/node/v20/lib/node_modules/npm/cli.js": "#!/usr/bin/env node\n",
      ".nvm/versions/node/v20/bin/node": shim('echo "$0"'),
      ".pyenv/shims/python": shim('"$PYENV_ROOT/versions/3/bin/python"'),
      ".pyenv/versions/3/bin/python": shim("echo from pyenv"),
      ".cargo/bin/cargo": shim('"$HOME/.rustup/toolchains/stable/bin/cargo"'),
      ".rustup/toolchains/stable/bin/cargo": shim("echo from rustup"),
      ...{ ".cargo/credentials.toml": SECRET, ".m2/settings.xml": SECRET, ".m2/repository/a.jar": "jar\n" },
      ...{ "work/tool/bin/x": "", "work/tool/.env": SECRET, "app/a": "", ".cargo/config.toml": "[build]\n" },
    });
    const node = join(home, ".nvm/versions/node/v20/bin/node");
    symlinkSync("../lib/node_modules/npm/cli.js", join(dirname(node), "npm"));
    const folders = [dirname(node), ...[".pyenv/shims", ".cargo/bin", "work/tool/bin"].map((each) => join(home, each))];
    const env = { HOME: home, PATH: [...folders, "/usr/bin", "/bin"].join(delimiter) };
    const { run, shell } = openJob(name, join(home, "app"), { env });
    expect(await run("npm test")).toMatchObject(passes(node));
    expect(await run("python -m unittest")).toMatchObject(passes("from pyenv"));
    expect(await run("cargo test")).toMatchObject(passes("from rustup"));
    const { output } = await shell(
      "cat ~/.m2/repository/a.jar $CARGO_HOME/config.toml ../.cargo/cred* ../.m2/settings.xml ../work/tool/.env",
    );
    expect(output).toMatch(/^jar\n\[build]\n/);
    expect(output).not.toContain(SECRET);
  });

  test.runIf(isInstalled("cargo"))("cargo starts although its settings are withheld", async () => {
    const cargoHome = makeFolder({ "config.toml": `[env]\nA = "${SECRET}"\n`, "registry/kept": "downloads\n" });
    const root = makeFolder({ "Cargo.toml": '[package]\nname = "a"\nversion = "0.1.0"\n', "src/lib.rs": "" });
    const { shell } = openJob(name, root, { env: { ...process.env, CARGO_HOME: cargoHome } });
    const ran = await shell(
      `cat $CARGO_HOME/registry/kept $CARGO_HOME/config.toml ${cargoHome}/config.toml; cargo tree`,
    );
    expect(ran).toMatchObject(passes("a v0.1.0"));
    expect(ran.output).toMatch(/^downloads\n/);
    expect(ran.output).not.toContain(SECRET);
  });
});
