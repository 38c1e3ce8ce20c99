import { expect, test } from "vitest";
import { ALL, describeEach, makeFolder, openJob } from "./fixtures.js";

const MIB = 2 ** 20;
const limited = (subject, setting) => [{ kind: "limit", subject, setting: `commands.${setting}` }];

describeEach(ALL, (name) => {
  test("a file cannot grow past its limit", async () => {
    const { shell } = openJob(name, makeFolder(), { options: { max_file_bytes: MIB } });
    expect((await shell(`head -c ${MIB} /dev/zero >fits`)).exitCode).toBe(0);
    const ran = await shell(`head -c ${MIB + 1} /dev/zero >large`);
    expect(ran.denials).toEqual(limited("a file's size to 1 MiB", "max_file_bytes"));
  });

  test("a command that fills its temporary space is stopped", async () => {
    const { shell } = openJob(name, makeFolder(), { options: { max_disk_bytes: MIB } });
    const ran = await shell(`head -c ${2 * MIB} /dev/urandom >"$TMPDIR/large"; sleep 90`);
    expect(ran).toMatchObject({ exitCode: 137, denials: limited("temporary space to 1 MiB", "max_disk_bytes") });
    expect(ran.stopped).toBeUndefined();
  });

  test.runIf(process.platform === "linux")("processes that together take too much memory are stopped", async () => {
    const root = makeFolder({
      "hold.js": `const held = Buffer.alloc(${60 * MIB}, 1); setTimeout(() => held, 90_000);`,
    });
    const { shell } = openJob(name, root, { options: { max_memory_bytes: 100 * MIB } });
    const ran = await shell("node hold.js & node hold.js");
    expect(ran).toMatchObject({ exitCode: 137, denials: limited("memory to 100 MiB", "max_memory_bytes") });
  });
});
