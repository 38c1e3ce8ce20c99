import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { referencePages } from "../reference/pages.js";

test("the generated pages match the schemas (run `pnpm reference`)", () => {
  for (const [file, text] of referencePages()) expect(readFileSync(file, "utf8")).toBe(text);
});
