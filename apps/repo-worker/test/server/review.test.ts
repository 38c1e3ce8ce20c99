import { expect, test } from "vitest";
import { CHECK } from "../support/project.js";
import { serve } from "../support/stage.js";
import { call, edit, finish, fixSum, read, turn, write } from "../support/steps.js";

const JOB = {
  objective: "Fix sum.",
  mode: "write",
  verification: [CHECK],
  acceptance_criteria: ["The README says that it adds."],
  review: true,
};
const judged = (...judgements) => turn(call("Finish", { judgements }));
const point = (point, verdict, path, quote, line = 1) => ({
  point,
  verdict,
  why: "So it is.",
  citations: [{ path, line, quote }],
});
const FIXED = point(1, "met", "src/sum.js", "a + b");
const UNDOCUMENTED = point(2, "unmet", "README.md", "# Sum");
const DOCUMENTED = point(2, "met", "README.md", "Adds");
const document = edit("README.md", "# Sum\n", "# Sum\nAdds.\n");
const isReview = ({ body }) => body.messages[0].content.startsWith("You review");

test("the reviewer gets the contract, the diff and the reports, none of the worker's words, and no way to write", async () => {
  const report = finish({ summary: "trust-me" });
  const steps = [fixSum, document, report, read("package.json"), judged(FIXED, DOCUMENTED)];
  const { delegate, chats, script, job } = await serve(steps);
  const result = await delegate(JOB);
  expect(result).toMatchObject({ status: "completed", review: "2 of 2 met, 0 unmet, 0 unknown.", warnings: [] });
  expect(result).toMatchObject({ inspected_files: [], metrics: { turns: 5 } });
  const { body } = chats().find(isReview);
  expect(body.tools.map((tool) => tool.function.name)).toEqual(["Read", "Glob", "Grep", "Finish"]);
  expect(body.messages[1].content).toMatch(/Fix sum\..*README says.*exit 0.*\+export const sum = \(a, b\) => a \+ b/s);
  expect(JSON.stringify(body)).not.toContain("trust-me");
  expect((await job({ job_id: result.job_id, view: "log" })).text).toContain("review: reading package.json");

  script([write("package.json", "{}"), finish({ status: "blocked" })]);
  expect((await delegate({ objective: "More.", resume: result.job_id })).changed_files).toEqual([]);
  expect(JSON.stringify(chats().at(-1).body)).not.toContain("judgements");
});

test("findings go back to the worker, and a mended one is gone", async () => {
  const steps = [fixSum, finish(), judged(FIXED, UNDOCUMENTED), document, finish(), judged(FIXED, DOCUMENTED)];
  const { delegate, told } = await serve(steps);
  expect(await delegate(JOB)).toMatchObject({ status: "completed", warnings: [], metrics: { turns: 6 } });
  expect(told(3)).toContain('"The README says that it adds." unmet: So it is. (README.md:1)');
});

test("what remains is a warning, and an unchanged diff is not paid for twice", async () => {
  const { delegate, chats } = await serve([fixSum, finish(), judged(FIXED, UNDOCUMENTED), finish()]);
  expect(await delegate(JOB)).toMatchObject({
    status: "completed",
    review: "1 of 2 met, 1 unmet, 0 unknown.",
    warnings: [expect.stringContaining("(README.md:1)")],
  });
  expect(chats().filter(isReview)).toHaveLength(1);
});

test.each([
  ["a quote that is not there", [point(2, "unmet", "README.md", "subtracts")]],
  ["a line far from its quote", [point(2, "met", "README.md", "# Sum", 40)]],
  ["a file that does not exist", [point(2, "met", "docs/sum.md", "# Sum")]],
  ["no judgement", []],
])("%s leaves a point unknown, after one chance to mend it", async (_name, second) => {
  const { delegate, chats } = await serve([fixSum, finish(), judged(FIXED, ...second)]);
  expect(await delegate(JOB)).toMatchObject({
    review: "1 of 2 met, 0 unmet, 1 unknown.",
    warnings: [expect.stringContaining("could not judge")],
  });
  expect(chats().filter(isReview)).toHaveLength(2);
});

test("a line that the job removed can be cited", async () => {
  const { delegate } = await serve([fixSum, finish(), judged(point(1, "met", "src/sum.js", "a - b"))]);
  expect((await delegate({ ...JOB, acceptance_criteria: [] })).review).toMatch(/^1 of 1 met/);
});

test("a review never raises a status, and one that fails says so", async () => {
  const { delegate, chats, script } = await serve([edit("src/sum.js", "a - b", "a * b"), finish()]);
  expect((await delegate({ ...JOB, isolation: "copy" })).status).toBe("partial");
  expect(chats().filter(isReview)).toEqual([]);
  script([fixSum, finish(), { fault: "insufficient_balance" }]);
  expect(await delegate(JOB)).toMatchObject({
    status: "completed",
    warnings: [expect.stringContaining("The change was not reviewed.")],
  });
});

test("a finding that remains costs an attempt its win", async () => {
  const first = [fixSum, finish(), judged(FIXED, UNDOCUMENTED), finish()];
  const { delegate, repo } = await serve([...first, fixSum, document, finish(), judged(FIXED, DOCUMENTED)]);
  const result = await delegate({ ...JOB, attempts: 2 });
  expect(result).toMatchObject({
    status: "completed",
    attempts: [expect.stringContaining("unmet"), expect.anything()],
  });
  expect(repo.read("README.md")).toContain("Adds");
});

test("the review of a follow-up covers the unfinished work before it", async () => {
  const steps = [fixSum, finish({ status: "partial" }), document, finish(), judged(FIXED, DOCUMENTED)];
  const { delegate, chats } = await serve(steps);
  const { job_id } = await delegate(JOB);
  expect((await delegate({ objective: "Go on.", resume: job_id })).review).toMatch(/^2 of 2 met/);
  expect(chats().find(isReview).body.messages[1].content).toMatch(/point 1:\n- Fix sum\.\n.*\n- src\/sum\.js\n/s);
});
