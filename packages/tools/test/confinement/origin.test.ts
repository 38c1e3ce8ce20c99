import { existsSync, readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { commitAll, describeEach, makeFolder, openRunner, read, SECRET, writeFiles } from "./fixtures.js";

function originalAndCopy(folder = ".") {
  const inFolder = (files) =>
    Object.fromEntries(Object.entries(files).map(([name, text]) => [join(folder, name), text]));
  const top = commitAll(
    makeFolder({ ...inFolder({ "lib/index.js": 'console.log("original")\n' }), "shared.txt": "shared\n" }),
  );
  const root = join(top, folder);
  writeFiles(top, {
    ".env": SECRET,
    ...inFolder({ "node_modules/.bin/vitest": '#!/usr/bin/env node\nrequire("lib")' }),
  });
  symlinkSync(join(root, "lib"), join(root, "node_modules/lib"));
  const copy = makeFolder({
    "lib/index.js": 'console.log("copy")\n',
    ...(folder === "." && { "shared.txt": "shared\n" }),
  });
  return { top, copy, origin: { root, borrowed: ["node_modules"] } };
}

describeEach(["bubblewrap"], (name) => {
  test.for([".", "packages/app"])(
    "a copy of %s runs at its original's path, with its packages and git",
    async (folder) => {
      const { top, copy, origin } = originalAndCopy(folder);
      const before = readdirSync(copy);
      const { run, shell } = openRunner(name, copy, { origin });
      expect((await run("node_modules/.bin/vitest")).output).toBe("copy\n");
      expect((await run(["node", join(origin.root, "lib/index.js")])).output).toBe("copy\n");
      expect((await run("git diff")).output).toContain('+console.log("copy")');
      expect(readdirSync(copy)).toEqual(before);

      const { output } = await shell(`pwd; cat ${top}/shared.txt ${top}/.env; echo >made; echo >${top}/.git/made`);
      expect(output).toContain(`${origin.root}\nshared\n`);
      expect(output).not.toContain(SECRET);
      expect([copy, origin.root, join(top, ".git")].map((at) => existsSync(join(at, "made")))).toEqual([
        true,
        false,
        false,
      ]);
    },
  );
});

describeEach(["landstrip"], (name) => {
  test("a copy cannot fall back on its original, even from inside it", async () => {
    const { origin } = originalAndCopy();
    const copy = writeFiles(join(origin.root, "state/copy"), { a: "" });
    const result = await openRunner(name, copy, { origin }).node(`require("${origin.root}/lib")`);
    expect(result.exitCode).toBe(1);
    expect(result.denials).toContainEqual(expect.objectContaining({ subject: join(origin.root, "lib/index.js") }));
    expect(read(origin.root, "lib/index.js")).toContain("original");
  });
});
