import { toolDefinition } from "@understudy/agent-loop";
import { expect, test } from "vitest";
import { toolNamesFor, toolOptionsSchema } from "../src/options.js";
import { workspaceWith } from "./workspace-fixture.js";

const problem = (enabled) => toolOptionsSchema.safeParse({ enabled }).error?.issues[0].message;

test("all eight tools are on by default, and a mode narrows them in a fixed order", () => {
  const { enabled } = toolOptionsSchema.parse({});
  expect(toolNamesFor("write", enabled)).toEqual(["Read", "Glob", "Grep", "Edit", "Write", "Delete", "Move", "Run"]);
  expect(toolNamesFor("verify", ["Run", "Write", "Read"])).toEqual(["Read", "Run"]);
  expect(toolNamesFor("read_only", enabled)).toEqual(["Read", "Glob", "Grep"]);
});

test("a list of tools that cannot work says why", () => {
  expect(problem([])).toBe("Read is required.");
  expect(problem(["Read", "NotebookEdit"])).toMatch(/NotebookEdit is not implemented/);
  expect(problem(["Read", "Bash"])).toMatch(/Unknown tool "Bash"/);
});

test("the definitions are small, and the same whatever the job", async () => {
  const sent = ({ tools }) =>
    JSON.stringify(Object.values(tools).map((tool) => ({ type: "function", function: toolDefinition(tool) })));
  const usual = sent(await workspaceWith());
  expect(Buffer.byteLength(usual)).toBeLessThanOrEqual(2400);
  expect(sent(await workspaceWith({}, { scope: ["src"], limits: { read_window_lines: 7 } }))).toBe(usual);
});
