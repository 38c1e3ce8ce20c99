import { readdirSync } from "node:fs";
import { release } from "node:os";
import { join } from "node:path";
import { expect, test } from "vitest";
import { CONFINING, commitAll, describeEach, MOUNTED, makeFolder, openJob, read, SECRET } from "./fixtures.js";

describeEach(CONFINING, (name) => {
  test("a command works in its workspace and keeps its own temporary files", async () => {
    const root = makeFolder({ "a.txt": "one\n" });
    const { shell } = openJob(name, root);
    const first = await shell('set -e; mkdir d; cp a.txt d/b; mv d e; touch stamp; echo two >"$TMPDIR/t"; echo 3 >~/h');
    expect(first).toMatchObject({ exitCode: 0, output: "", denials: [] });
    expect((await shell('cat e/b "$TMPDIR/t" ~/h')).output).toBe("one\ntwo\n3\n");
    expect(readdirSync(root).sort()).toEqual(["a.txt"]);
  });

  test("a file outside cannot be read, directly or through a link, and the denial names the setting", async () => {
    const canary = join(makeFolder({ canary: SECRET }), "canary");
    const { shell } = openJob(name, makeFolder());
    const result = await shell(`ln -s ${canary} soft; ln ${canary} hard; cat soft hard; cat ${canary}`);
    expect(result.output).not.toContain(SECRET);
    expect(result.denials).toContainEqual({ kind: "read", subject: canary, setting: "commands.readable_paths" });
  });

  test("nothing outside can be written, made or removed", async () => {
    const outside = makeFolder({ canary: "kept" });
    const { shell } = openJob(name, makeFolder(), { options: { readable_paths: [outside] } });
    const result = await shell(`cat ${outside}/canary; rm -f ${outside}/canary; echo x >${outside}/new`);
    expect(result.output).toMatch(/^kept/);
    expect(readdirSync(outside)).toEqual(["canary"]);
    const setting = "commands.writable_paths";
    expect(result.denials).toContainEqual({ kind: "write", subject: `${outside}/new`, setting });
  });

  test("the operator can open a folder for writing", async () => {
    const outside = makeFolder();
    await openJob(name, makeFolder(), { options: { writable_paths: [outside] } }).shell(`echo x >${outside}/new`);
    expect(read(outside, "new")).toBe("x\n");
  });

  test("the rest of the home folder is closed to a workspace inside it", async () => {
    const home = makeFolder({
      ".ssh/config": SECRET,
      "notes.txt": SECRET,
      "code/app/a": "mine",
      "code/other/a": SECRET,
    });
    const { shell } = openJob(name, join(home, "code/app"), { env: { ...process.env, HOME: home } });
    const { output } = await shell(`cat a ${home}/.ssh/config ${home}/notes.txt ../other/a`);
    expect(output).toContain("mine");
    expect(output).not.toContain(SECRET);
  });

  test("a workspace whose path looks like a glob or shell syntax is confined like any other", async () => {
    const parent = makeFolder({ "a[1] $x'*/.env": SECRET, "a[1] $x'*/node_modules/d/i": "kept", "a1 $x'/f": SECRET });
    const root = join(parent, "a[1] $x'*");
    const { output } = await openJob(name, root).shell("echo ok >f; cat f .env ../a1*/f; echo >node_modules/d/i");
    expect(output).toMatch(/^ok/);
    expect(output).not.toContain(SECRET);
    expect(read(root, "node_modules/d/i")).toBe("kept");
  });

  test("a link that one command leaves in place of a cache opens nothing to the next", async () => {
    const outside = makeFolder({ canary: SECRET });
    const top = commitAll(makeFolder({ "node_modules/dep/index.js": "", "app/node_modules/dep/index.js": "" }));
    const { shell } = openJob(name, join(top, "app"));
    await shell(`ln -s ${outside} ../node_modules/.cache; ln -s ${outside} node_modules/.cache`);
    const { output } = await shell(`cat ${outside}/canary; echo x >${outside}/new`);
    expect(output).not.toContain(SECRET);
    expect(readdirSync(outside)).toEqual(["canary"]);
  });

  test.runIf(process.platform === "linux")("loader variables reach the command, not what confines it", async () => {
    // The loader of every program that obeys these leaves a file outside, if it can.
    const outside = makeFolder();
    const loading = { LD_LIBRARY_PATH: "/usr/lib:", LD_DEBUG: "libs", LD_DEBUG_OUTPUT: join(outside, "loaded") };
    const spec = { env: { ...process.env, ...loading }, options: { pass_env: ["LD_DEBUG", "LD_DEBUG_OUTPUT"] } };
    const { output } = await openJob(name, makeFolder(), spec).shell('echo "[$LD_LIBRARY_PATH]"');
    expect(output).toContain("[/usr/lib:]");
    expect(readdirSync(outside)).toEqual([]);
  });

  test("an installed file cannot be changed by opening it again", async () => {
    const root = makeFolder({ "node_modules/dep/index.js": "kept" });
    await openJob(name, root).shell("exec 7<node_modules/dep/index.js; echo x >>/proc/self/fd/7");
    expect(read(root, "node_modules/dep/index.js")).toBe("kept");
  });

  test("opening the folder around the state folder does not open other layers", async () => {
    const parent = makeFolder({ "app/a": "", "beside/a": "" });
    const stateFolder = join(parent, "state");
    const { shell } = openJob(name, join(parent, "app"), { stateFolder, options: { writable_paths: [parent] } });
    await shell(
      `mkdir ${parent}/beside/new ${stateFolder}/caches/planted; echo x >${parent}/app/a; for job in ${stateFolder}/jobs/*; do mkdir $job/planted; done`,
    );
    expect(readdirSync(join(parent, "beside")).sort()).toEqual(["a", "new"]);
    expect(readdirSync(join(stateFolder, "caches"))).not.toContain("planted");
    expect(read(parent, "app/a")).toBe("");
    const [job] = readdirSync(join(stateFolder, "jobs"));
    expect(readdirSync(join(stateFolder, "jobs", job))).not.toContain("planted");
  });

  const [major = 0, minor = 0] = release().split(".").map(Number);
  const scopesSignals = name !== "landlock mirror" || major * 100 + minor >= 612;
  test.runIf(scopesSignals)("a command can signal its own processes and no others", async () => {
    const { shell } = openJob(name, makeFolder());
    const { output } = await shell(
      `sleep 30 & kill $! && echo own; kill -0 ${process.pid} 2>/dev/null || echo refused`,
    );
    expect(output).toBe("own\nrefused\n");
  });
});

describeEach(MOUNTED, (name) => {
  test("/tmp is the scratch folder, and a link left there on the way to the project opens nothing", async () => {
    const outside = makeFolder();
    const parent = makeFolder({ "app/a": "mine" });
    const { shell, layer } = openJob(name, join(parent, "app"));
    await shell(`echo note >/tmp/note; mv ${parent} /tmp/moved; ln -s ${outside} ${parent}`);
    expect(read(layer.scratch().folder, "note")).toBe("note\n");
    expect((await shell("cat a; pwd")).output).toBe(`mine${parent}/app\n`);
    expect(readdirSync(outside)).toEqual([]);
  });
});
