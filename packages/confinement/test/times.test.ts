import { execFileSync } from "node:child_process";
import { renameSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ALL, describeEach, isInstalled, makeFolder, openJob, patchOf, writeFiles } from "./fixtures.js";

const BUILDS = {
  make: {
    files: { Makefile: "out: src/main.rs\n\tcp $< $@\n" },
    source: (word) => `${word}\n`,
    command: "make -s && cat out",
  },
  cargo: {
    files: { "Cargo.toml": '[package]\nname = "app"\nversion = "0.1.0"\nedition = "2021"\n' },
    source: (word) => `fn main() { println!("${word}"); }\n`,
    command: "cargo run -q",
  },
};

const age = (file) => utimesSync(file, 1e9, 1e9);

describeEach(ALL, (name) => {
  for (const [tool, { files, source, command }] of Object.entries(BUILDS)) {
    test.skipIf(!isInstalled(tool))(`${tool} never reuses what it built from other content`, async () => {
      const root = makeFolder({ ...files, "src/main.rs": source("project"), "older.txt": source("moved") });
      const first = openJob(name, root);
      const built = async (job, patch, before = "") => (await job.shell(before + command, { patch })).output.trim();
      const patch = patchOf({ "src/main.rs": source("patched") });
      for (const file of [join(root, "src/main.rs"), join(root, "older.txt"), patch.get("src/main.rs")]) age(file);
      const edit = `echo '${source("edited").trim()}' >src/main.rs; `;

      expect(await built(first)).toBe("project");
      const branch = first.branch();
      expect(await built(branch, patch)).toBe("patched");
      expect(await built(branch)).toBe("project");
      expect(await built(branch, undefined, edit)).toBe("edited");
      await branch.layer.forget(["src/main.rs"]);
      expect(await built(branch)).toBe("project");
      expect(await built(branch, patch, edit)).toBe("edited");
      await branch.layer.forget(["src/main.rs"]);
      expect(await built(branch, patch)).toBe("patched");
      expect(await built(branch, undefined, edit)).toBe("edited");
      renameSync(join(root, "older.txt"), join(root, "src/main.rs"));
      expect(await built(branch)).toBe("moved");
    });
  }

  const { files, source, command } = BUILDS.make;

  test.skipIf(!isInstalled("make"))(
    "nothing is built twice while the project and the patch stay the same",
    async () => {
      const first = openJob(name, makeFolder({ ...files, "src/main.rs": source("project") }));
      const patch = patchOf({ "src/main.rs": "patched" });
      await first.shell("make", { patch });
      const again = await first.branch().shell("make -q", { patch });
      expect(again.exitCode).toBe(0);
    },
  );

  test.skipIf(!isInstalled("make"))("what the user builds meanwhile is not taken for the layer's", async () => {
    const root = makeFolder({ ...files, "src/main.rs": source("project") });
    const { shell } = openJob(name, root);
    const patch = patchOf({ "src/main.rs": "patched" });
    await shell("true", { patch });
    execFileSync("make", ["-s"], { cwd: root });
    expect((await shell(command, { patch })).output).toBe("patched");
    await shell(command);
    execFileSync("make", ["-sB"], { cwd: root });
    writeFiles(root, { "src/main.rs": "newer" });
    utimesSync(join(root, "out"), new Date(), Date.now() / 1000 - 0.02);
    expect((await shell(command)).output).toBe("newer");
  });
});
