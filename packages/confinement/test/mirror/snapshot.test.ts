import { chmodSync, mkdirSync, renameSync, rmSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { findRecent } from "../../src/layer/mirror/recent.js";
import { createSnapshot } from "../../src/layer/mirror/snapshot.js";
import { makeFolder, pretend, writeFiles } from "../fixtures.js";

test("a search for recent changes, shared among processes, sees what a full look sees", async () => {
  const files = Array.from({ length: 1700 }, (_, at) => [`src/p${at % 5}/d${at % 7}/${at}`, "1"]);
  const root = makeFolder({ ...Object.fromEntries(files), top: "1", "src/middle": "1", "-x/a": "1" });
  const at = (path) => join(root, path);
  const [quick, full] = [0, 1].map(() => createSnapshot({ root, marker: join(makeFolder(), "marker") }));
  const edits = [
    () => {},
    () => writeFiles(root, { top: "2", "src/middle": "2", "src/p0/d0/0": "2", "-x/a": "2", "new/deep/a": "" }),
    () => chmodSync(at("src/p1/d1/1"), 0o600),
    () => {
      renameSync(at("src/p1"), at("src/was"));
      renameSync(at("src/p2"), at("src/p1"));
    },
    () => {
      rmSync(at("-x"), { recursive: true });
      mkdirSync(at("-x"));
    },
    () => {
      renameSync(at("src"), at("lib"));
      symlinkSync("lib", at("src"));
    },
  ];
  for (const edit of edits) {
    edit();
    // Otherwise all of the tree would still count as recent at the next look.
    await sleep(80);
    const expected = await full.refresh({ isThorough: true });
    expect(expected.size).toBeGreaterThan(0);
    expect(await quick.refresh()).toEqual(expected);
  }
});

test("on a Mac the search starts in an earlier second, since its find may compare no finer", async () => {
  pretend("darwin");
  const [root, marker, sinceMs] = [makeFolder(), join(makeFolder(), "marker"), 1_000_900];
  await findRecent({ root, marker, sinceMs, shares: [], skippedNames: [], skippedPaths: [] });
  expect(Math.floor(statSync(marker).mtimeMs / 1000)).toBe(999);
});
