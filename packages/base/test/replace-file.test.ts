import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { replaceFile } from "../src/index.js";
import { temporaryFolder } from "./setup.js";

test("replaces a link itself, with an exact mode, under the longest name", async () => {
  const folder = await temporaryFolder();
  const [target, path] = [join(folder, "target"), join(folder, "n".repeat(255))];
  writeFileSync(target, "kept");
  symlinkSync(target, path);
  expect(replaceFile(path, "refused", { proceed: () => false })).toBe(false);
  expect(replaceFile(path, "new", { mode: 0o666 })).toBe(true);
  expect([readFileSync(target, "utf8"), readFileSync(path, "utf8")]).toEqual(["kept", "new"]);
  expect(statSync(path).mode & 0o777).toBe(0o666);
  expect(readdirSync(folder)).toHaveLength(2);
});

test("keeps the old file when the new one does not fit", async () => {
  const folder = await temporaryFolder();
  const path = join(folder, "file");
  writeFileSync(path, "old");
  const module = new URL("../src/disk/replace-file.ts", import.meta.url).href;
  const script = `import(${JSON.stringify(module)}).then((m) => m.replaceFile(process.argv[1], Buffer.alloc(8e6)))`;
  const limited = ["-c", 'ulimit -f 2000; exec "$@"', "sh", process.execPath, "--import=tsx", "-e", script, path];
  expect(spawnSync("sh", limited, { encoding: "utf8" }).stderr).toContain("EFBIG");
  expect(readdirSync(folder)).toEqual(["file"]);
  expect(readFileSync(path, "utf8")).toBe("old");
});
