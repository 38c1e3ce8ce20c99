import { emptyResult } from "@understudy/delegation";
import { expect, test } from "vitest";
import { renderJob } from "../../src/cli/render.js";

test("an answer is shown with the lines that it cites, as text", () => {
  const job = {
    ...emptyResult({ status: "completed", workspace: "/project", model: "m", confinement: "none" }),
    job_id: "j_1",
    cited_lines: [{ at: "src/sum.js:1-2", text: "a\n\x1b[2Jb" }],
  };
  expect(renderJob(job).join("\n")).toContain("Cited lines\n  src/sum.js:1-2\n    a\n    \\u001b[2Jb");
});
