import { chownSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { findProgram } from "@understudy/base";
import { expect, test } from "vitest";
import { selectConfinement } from "../src/index.js";
import { changesOf, describeEach, makeFolder, OVERLAY, openJob, read } from "./fixtures.js";

const select = (confinement, PATH) => selectConfinement({ options: { confinement }, env: { PATH } });
const withBwrap = (script) => makeFolder({ bwrap: `#!/bin/sh\n${script}\n` });

test("none is only ever the operator's choice, and says what it means", async () => {
  const { confinement } = await select("none", "");
  expect([confinement.name, await confinement.findWarnings()]).toEqual([
    "none",
    [expect.stringContaining("unconfined")],
  ]);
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

describeEach(["landlock mirror"], () => {
  test("auto moves on to landlock", async () => {
    expect((await select("auto", withBwrap("exit 1"))).confinement.name).toBe("landlock");
  });
});

describeEach([OVERLAY], (name) => {
  const real = findProgram("bwrap", process.env);
  const AUTO = { layer: "auto" };

  test("a version without overlays gets one through unshare, with the user's own ids", async () => {
    const old = withBwrap(
      `case "$*" in --version) echo bubblewrap 0.9.0;; *--overlay-src*) exit 1;; *) exec ${real} "$@";; esac`,
    );
    const { confinement } = await select("auto", old);
    expect(confinement.name).toBe("bubblewrap");
    expect(await confinement.findWarnings()).toEqual([expect.stringContaining("before 0.12")]);
    const root = join(makeFolder({ "a,b:c/d/old": "old" }), "a,b:c");
    const { shell, layers } = openJob(name, root, { confinement, options: AUTO });
    const ran = await shell("id -u; rm -r d; mkdir d; printf new >d/new");
    expect([ran.output, changesOf(ran)]).toEqual([`${process.getuid()}\n`, { "d/old": null, "d/new": "new" }]);
    expect([layers.kind(), readdirSync(join(root, "d"))]).toEqual(["overlay", ["old"]]);
  });

  test("where the overlay fails its trial, the command runs once, on a mirror, unless the operator insists", async () => {
    // Before version 0.11, bubblewrap is handed an overlay that is mounted already.
    const refusing = withBwrap(
      `case "$*" in *"--overlay "* | *"/merged "*) echo cannot mount >&2; exit 1;; *) exec ${real} "$@";; esac`,
    );
    const { confinement } = await select("auto", refusing);
    const { shell, layers } = openJob(name, makeFolder({ a: "a" }), { confinement, options: AUTO });
    expect((await shell("echo b >>a; cat a; ls -A")).output).toBe("ab\na\n");
    expect(layers.kind()).toBe("mirror");
    expect(await openJob(name, makeFolder(), { confinement }).attempt(["true"])).toMatchObject({
      code: "no_overlay",
      message: expect.stringMatching(/cannot mount.*commands\.layer/),
    });
  });

  const otherGroup = process.getuid?.() === 0 ? 1 : process.getgroups?.().find((id) => id !== process.getgid());
  test.runIf(otherGroup)("a project with a file of another group gets a mirror", async () => {
    const root = makeFolder({ "src/a": "a" });
    chownSync(join(root, "src/a"), process.getuid(), otherGroup);
    const { shell, layers } = openJob(name, root, { options: AUTO });
    expect(changesOf(await shell("printf b >>src/a"))).toEqual({ "src/a": "ab" });
    expect([layers.kind(), read(root, "src/a")]).toEqual(["mirror", "a"]);
  });

  test("a state folder inside the project gets a mirror, and stays out of it", async () => {
    const root = makeFolder({ a: "" });
    const { shell, layers } = openJob(name, root, { options: AUTO, stateFolder: join(root, "state") });
    expect([(await shell("ls -A")).output, layers.kind()]).toEqual(["a\n", "mirror"]);
  });

  test("a command that is missing or cannot start does not count against the overlay", async () => {
    const root = makeFolder();
    const { attempt, run, layers } = openJob(name, root, { options: AUTO });
    expect(await attempt(["no-such-program"])).toMatchObject({ code: "program_not_found" });
    expect((await run(["true"], { cwd: join(root, "absent") })).exitCode).not.toBe(0);
    expect((await run(["./absent"])).exitCode).toBe(127);
    expect(layers.kind()).toBe("overlay");
  });
});

test("findProgram passes over programs in the workspace", () => {
  const [root, elsewhere] = [makeFolder({ "bin/git": "#!" }), makeFolder({ git: "#!", text: "" })];
  const env = { PATH: ["bin", join(root, "bin"), elsewhere].join(":") };
  expect(findProgram("git", env, root)).toBe(join(elsewhere, "git"));
  expect(findProgram("text", env, root)).toBeUndefined();
});
