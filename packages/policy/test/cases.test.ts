import { describe, expect, test } from "vitest";
import { createPathPolicy, judgeCommand, toWorkspacePath } from "../src/index.js";
import cases from "./cases.json";

const root = "/projects/ws";
const paths = createPathPolicy();

function judge({ kind, input }) {
  if (kind === "command") return judgeCommand({ command: input, root, paths });
  const inside = toWorkspacePath(root, input.replace("{root}", root));
  if (!inside.ok) return inside;
  return kind === "read" ? paths.judgeRead(inside.path) : paths.judgeWrite(inside.path);
}

// Rows that start with "Setup:" need links or special files; the tools package runs them.
describe.each(cases.filter((row) => !row.why.startsWith("Setup:")))("$class", (row) => {
  test(`${row.expect}s ${row.kind} ${JSON.stringify(row.input)}`, () => {
    expect(judge(row)).toMatchObject(
      row.expect === "allow" ? { ok: true } : { ok: false, message: expect.stringMatching(/^Refused/) },
    );
  });
});
