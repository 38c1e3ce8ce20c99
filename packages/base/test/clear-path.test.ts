import { mkdirSync, mkdtempSync, readdirSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { clearPath } from "../src/index.js";

test("removes a link itself, whether or not it leads anywhere", () => {
  const folder = mkdtempSync(join(tmpdir(), "clear-path-"));
  onTestFinished(() => clearPath(folder));
  mkdirSync(join(folder, "kept"));
  writeFileSync(join(folder, "kept/a"), "");
  symlinkSync("kept", join(folder, "link"));
  symlinkSync("missing", join(folder, "dangling"));
  for (const name of ["link", "dangling", "absent"]) clearPath(join(folder, name));
  expect(readdirSync(folder, { recursive: true })).toEqual(["kept", "kept/a"]);
});
