import { join } from "node:path";
import { findProgram } from "@understudy/base";
import { selectConfinement } from "@understudy/confinement";
import { expect, test } from "vitest";
import { describeEach, makeFolder, openRunner, read } from "./fixtures.js";

const select = (confinement, PATH) => selectConfinement({ options: { confinement }, env: { PATH } });
const withBwrap = (script) => makeFolder({ bwrap: `#!/bin/sh\n${script}\n` });

test("none is only ever the operator's choice, and says what it means", async () => {
  const { confinement } = await select("none", "");
  expect(confinement).toMatchObject({ name: "none", warnings: [expect.stringContaining("unconfined")] });
});

test.runIf(process.platform === "linux").for([
  ["is missing", () => makeFolder(), /not on PATH\. Install/],
  [
    "is blocked",
    () => withBwrap("echo 'bwrap: setting up uid map: Permission denied' >&2; exit 1"),
    /uid map.*AppArmor/,
  ],
  ["confines nothing", () => withBwrap('until [ "$1" = -- ]; do shift; done; shift; exec "$@"'), /reached outside/],
])("a bubblewrap that %s is refused with the cause", async ([, makePath, cause]) => {
  expect(await select("bubblewrap", makePath())).toEqual({
    ok: false,
    code: "no_confinement",
    message: expect.stringMatching(cause),
  });
});

describeEach(["landstrip"], () => {
  test("auto moves on to landstrip", async () => {
    expect((await select("auto", withBwrap("exit 1"))).confinement.name).toBe("landstrip");
  });
});

describeEach(["bubblewrap"], (name) => {
  test("a version without overlays keeps packages read-only and their caches working", async () => {
    const real = findProgram("bwrap", process.env);
    const old = withBwrap(
      `case "$*" in --version) echo bubblewrap 0.9.0;; *--tmp-overlay*) exit 1;; *) exec ${real} "$@";; esac`,
    );
    const { confinement } = await select("auto", old);
    expect(confinement).toMatchObject({ name, warnings: [expect.stringContaining("before 0.12")] });
    const root = makeFolder({ "node_modules/a/index.js": "kept" });
    const { shell } = openRunner(name, root, { confinement });
    const { output } = await shell("cd node_modules; echo hit >.vite/f; cat .vite/f; echo >a/index.js");
    expect(output).toMatch(/^hit\n.*Read-only/);
    expect(read(root, "node_modules/a/index.js")).toBe("kept");
  });

  test("more secret files than can be covered are refused with the remedy", async () => {
    const root = makeFolder(Object.fromEntries(Array.from({ length: 2001 }, (_, n) => [`keys/${n}.pem`, ""])));
    expect(await openRunner(name, root).runner.run({ command: "node --version" })).toMatchObject({
      code: "too_many_mounts",
      message: expect.stringContaining("tools.secret_path_exceptions"),
    });
  });
});

test("findProgram passes over programs in the workspace", () => {
  const [root, elsewhere] = [makeFolder({ "bin/git": "#!" }), makeFolder({ git: "#!", text: "" })];
  const env = { PATH: ["bin", join(root, "bin"), elsewhere].join(":") };
  expect(findProgram("git", env, root)).toBe(join(elsewhere, "git"));
  expect(findProgram("text", env, root)).toBeUndefined();
});
