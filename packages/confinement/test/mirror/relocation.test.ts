import { readlinkSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { createMove } from "../../src/layer/mirror/move.js";
import { createRelocation } from "../../src/layer/mirror/relocation.js";
import {
  changesOf,
  commitAll,
  describeEach,
  FLAT,
  makeFolder,
  openJob,
  patchOf,
  read,
  writeFiles,
} from "../fixtures.js";

test.for([
  ["/app/a /app", "/m/app/a /m/app"],
  ["-I/app/include file:///app/a \x1b[31m/app/a", "-I/m/app/include file:///m/app/a \x1b[31m/m/app/a"],
  ["/app-data /srv/app ./app /app.js /apple ~/app", "/app-data /srv/app ./app /app.js /apple ~/app"],
])("only the whole path is moved in %j", ([text, moved]) => {
  expect(createMove("/app", "/m/app").text(text)).toBe(moved);
});

test("a mirror inside the project is not moved twice", () => {
  const { text } = createMove("/app", "/app/state/app");
  expect(text(text("/app/a"))).toBe("/app/state/app/a");
});

test("output names the project wherever its pieces end", () => {
  const whole = "at /m/my app/a.js, file:///m/my%20app/b.js and /m/my";
  for (let cut = 0; cut <= whole.length; cut++) {
    const pieces = [];
    const output = createRelocation(createMove("/my app", "/m/my app")).output((text) => pieces.push(text));
    output.write(whole.slice(0, cut));
    output.write(whole.slice(cut));
    output.end();
    expect(pieces.join("")).toBe("at /my app/a.js, file:///my%20app/b.js and /m/my");
  }
});

describeEach([...FLAT, "none mirror"], (name) => {
  test("the project's path means the mirror in arguments and variables, and is all that comes back", async () => {
    const root = makeFolder({ a: "original" });
    const { shell } = openJob(name, root);
    const script = `cat ${root}/a "$WHERE/a"; pwd -P | tee ${root}/where; ln -s "$PWD/a" link`;
    const ran = await shell(script, { patch: patchOf({ a: "layer " }), env: { WHERE: root } });
    expect([ran.output, ran.doubt]).toEqual([`layer layer ${root}\n`, undefined]);
    const files = Object.fromEntries(ran.changes.map(({ path, file }) => [path, file]));
    expect([read(files.where), readlinkSync(files.link)]).toEqual([`${root}\n`, `${root}/a`]);
  });

  test("a script in the scratch folder may name the project, and a report there does", async () => {
    const root = makeFolder({ a: "original" });
    const { shell, layer } = openJob(name, root);
    const scratch = writeFiles(layer.scratch().folder, { "try.sh": `cat ${root}/a` });
    const ran = await shell('sh "$TMPDIR/try.sh"; pwd -P >"$TMPDIR/report"', { patch: patchOf({ a: "layer" }) });
    expect([ran.output, read(scratch, "try.sh"), read(scratch, "report")]).toEqual([
      "layer",
      `cat ${root}/a`,
      `${root}\n`,
    ]);
  });

  test("launchers, links and ignored settings lead into the mirror, and none of that is a change", async () => {
    const root = commitAll(makeFolder({ ".gitignore": "node_modules\nlocal.conf", "lib/a": "original" }));
    writeFiles(root, { "node_modules/.bin/tool": `#!/bin/sh\ncat ${root}/lib/a`, "local.conf": `${root}/lib/a` });
    symlinkSync(join(root, "lib"), join(root, "node_modules/lib"));
    const ran = await openJob(name, root).shell('tool; cat node_modules/lib/a "$(cat local.conf)"', {
      patch: patchOf({ "lib/a": "layer " }),
    });
    expect([ran.output, changesOf(ran), ran.doubt]).toEqual(["layer layer layer ", {}, undefined]);
  });

  test("a relative path reaches a folder beside the project, as far as the operator has opened it", async () => {
    const parent = makeFolder({ "app/a": "", "library/a": "open ", "other/a": "closed" });
    const { shell } = openJob(name, join(parent, "app"), { options: { readable_paths: [join(parent, "library")] } });
    const { output } = await shell("cat ../library/a ../other/a 2>/dev/null");
    expect(output).toBe(name === "none mirror" ? "open closed" : "open ");
  });

  test("a command has room for a socket's name however deep the state folder is", async () => {
    const { node } = openJob(name, makeFolder(), { stateFolder: join(makeFolder(), "deep".repeat(20)) });
    const ran = await node(`
      const path = os.tmpdir() + "/pymp-12345678/listener-12345678";
      fs.mkdirSync(require("path").dirname(path));
      net.createServer().listen(path, () => process.exit(fs.existsSync(path) ? 0 : 1));`);
    expect(ran).toMatchObject({ exitCode: 0, output: "" });
  });

  test("a state folder whose path would split a script's words is refused", async () => {
    const { attempt } = openJob(name, makeFolder(), { stateFolder: join(makeFolder(), "my state") });
    expect(await attempt(["true"])).toMatchObject({ ok: false, message: expect.stringMatching(/" ".*STATE_DIR/) });
  });
});

const hardCoded = () => {
  const root = makeFolder({ a: "original" });
  return writeFiles(root, { "check.sh": `cat ${root}/a` });
};

describeEach(FLAT, (name) => {
  test("source that names the original fails, and does not pass on it", async () => {
    const ran = await openJob(name, hardCoded()).run(["sh", "check.sh"], { patch: patchOf({ a: "layer" }) });
    expect(ran).toMatchObject({
      exitCode: 1,
      denials: [{ kind: "read", subject: expect.stringMatching(/^a by its absolute path/) }],
    });
  });
});

describeEach(["none mirror"], (name) => {
  test("a run is doubted when source names the original and the layer differs from it", async () => {
    const { run, shell } = openJob(name, hardCoded());
    expect((await run(["sh", "check.sh"])).doubt).toBeUndefined();
    expect((await run(["sh", "check.sh"], { patch: patchOf({ a: "layer" }) })).doubt).toMatch(/^check\.sh names/);
    expect((await shell("echo built >a; sh check.sh")).doubt).toMatch(/^check\.sh names/);
  });

  test("so is one whose output shows that it got there some other way", async () => {
    const root = makeFolder({ a: "original" });
    const outside = makeFolder({ "tool.sh": `grep -H . ${root}/a` });
    const ran = await openJob(name, root).run(["sh", `${outside}/tool.sh`], { patch: patchOf({ a: "layer" }) });
    expect(ran.doubt).toMatch(/^Its output names/);
  });

  test("and one that could start the original through a link on PATH", async () => {
    const [root, programs] = [makeFolder({ tool: "#!/bin/sh" }), makeFolder()];
    symlinkSync(join(root, "tool"), join(programs, "tool"));
    const { shell } = openJob(name, root, { env: { PATH: `${programs}:${process.env.PATH}` } });
    expect((await shell("tool", { patch: patchOf({ tool: "#!/bin/sh\nexit 1" }) })).doubt).toContain(
      `${programs}/tool`,
    );
  });

  test("a mention in the docs or a Dockerfile is no cause", async () => {
    const root = makeFolder({ a: "original" });
    writeFiles(root, { "README.md": `cd ${root}`, Dockerfile: `WORKDIR ${root}` });
    expect((await openJob(name, root).run(["cat", "a"], { patch: patchOf({ a: "layer" }) })).doubt).toBeUndefined();
  });
});
