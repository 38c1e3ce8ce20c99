import { readdir, utimes, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { sweepFolder } from "../src/disk/sweep.js";
import { temporaryFolder } from "./setup.js";

test("removes by age, then oldest first by size, and leaves what is spared or hidden", async () => {
  const folder = await temporaryFolder();
  const hoursOld = { ancient: 99, spared: 98, ".hidden": 97, ".tmp-old-1": 0, older: 3, newer: 2, newest: 1 };
  for (const [name, hours] of Object.entries(hoursOld)) {
    await writeFile(join(folder, name), "0123456789");
    await utimes(join(folder, name), 0, Date.now() / 1000 - hours * 3600);
  }
  const options = { maxAgeMs: 36e6, spare: (name) => name === "spared" };
  expect(await sweepFolder(folder, { ...options, maxBytes: 1000 })).toEqual({
    ok: true,
    removed: ["ancient"],
    bytes: 40,
  });
  expect(await sweepFolder(folder, { ...options, maxBytes: 30 })).toEqual({ ok: true, removed: ["older"], bytes: 30 });
  expect((await readdir(folder)).sort()).toEqual([".hidden", "newer", "newest", "spared"]);
});

test("evicts nothing for size that is younger than minAgeMs", async () => {
  const folder = await temporaryFolder();
  for (const [name, hours] of Object.entries({ old: 25, young: 23 })) {
    await writeFile(join(folder, name), "0123456789");
    await utimes(join(folder, name), 0, Date.now() / 1000 - hours * 3600);
  }
  const options = { maxAgeMs: 1e9, maxBytes: 0, minAgeMs: 24 * 3_600_000 };
  expect(await sweepFolder(folder, options)).toEqual({ ok: true, removed: ["old"], bytes: 10 });
});
