import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { createLogger } from "../src/logger.js";

test("a record is one masked line, and those below the level are dropped", () => {
  const folder = mkdtempSync(join(tmpdir(), "understudy-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const file = join(folder, "log");
  const logger = createLogger({ level: "WARNING", file, secrets: ["fake-key-value"] });
  logger.log("INFO", "quiet");
  logger.log("ERROR", "loud", { turns: 2, absent: undefined, text: "a\nERROR forged \u009b fake-key-value" });
  expect(readFileSync(file, "utf8").replace(/^\S+ /, "")).toBe(
    'ERROR loud turns=2 text="a\\nERROR forged \\u009b [masked-secret]"\n',
  );
});
