import { type Counts, type FailedTest, NO_TESTS, type Reading } from "../report.js";
import { failedTest, sections, total } from "../scan.js";

const LINE = /^( *)(?:# Subtest: (.*)|(not )?ok(?: \d+| (?=- )|$)(?: ?-(?= |$))? ?(.*)|# (.*))$/gm;
const SCRIPT_FILE = /^\S+\.[cm]?[jt]sx?$/;

/** node:test, tap, tape, bats and whatever else speaks TAP. */
export function readTap(text: string): Reading | undefined {
  if (!/^(?:TAP version \d+|1\.\.\d+)$/m.test(text)) return undefined;
  const counts: Counts = { ...NO_TESTS };
  const failures: FailedTest[] = [];
  const open: { name: string; indent: number; hasPoints: boolean; failuresBefore: number }[] = [];
  // tape names a test in a comment, and its points are assertions.
  const namesInComments = /^# pass {2}\d+$/m.test(text);
  let comments: string[] = [];

  for (const { head, body } of sections(text, LINE)) {
    const [, spaces = "", subtest, not, point, comment] = head;
    if (subtest !== undefined) {
      open.push({ name: subtest, indent: spaces.length, hasPoints: false, failuresBefore: failures.length });
    }
    if (comment !== undefined) comments = [...(namesInComments ? [] : comments.slice(-30)), comment];
    if (point === undefined) continue;

    const own = open.at(-1)?.indent === spaces.length ? open.pop() : undefined;
    const parent = open.at(-1);
    if (parent) parent.hasPoints = true;
    const isSkipped = /(?:^| )# (?:skip|todo)/i.test(point);
    if (!own?.hasPoints) counts[isSkipped ? "skipped" : not ? "failed" : "passed"]++;
    // A group fails along with its tests. It is named only for a fault of its own, such as a hook's.
    if (!not || isSkipped || (own && failures.length > own.failuresBefore)) continue;

    const title = point.replace(/ # time=.*/, "");
    const groups = open.map(({ name }) => name);
    const isAssertion = !own && (parent !== undefined || (namesInComments && comments.length > 0));
    const names = isAssertion ? (parent ? groups : comments) : [...groups, title];
    const isFile = !parent && SCRIPT_FILE.test(title);
    const detail = isFile ? comments.join("\n") : `${isAssertion ? title : ""}${errorIn(body)}`;
    failures.push(failedTest(names.join(" > ").replace(/\\([\\#])/g, "$1"), detail, isFile));
  }
  // Only node's own totals tell an empty group from a test.
  if (!/^# cancelled \d+$/m.test(text)) return { counts, failures };
  return { counts: nodeCounts(text, "#"), failures };
}

/** The YAML block under a point, without the fields that say nothing of the fault. */
function errorIn(body: string): string {
  return body
    .replace(/^ *(?:---|\.\.\.|1\.\.\d+|(?:duration_ms|failureType|type|code|name|operator|compare): .*)$\n?/gm, "")
    .replace(/^( *)(?:at|source):(?: \|)?\n(?:\1 .*\n)+/gm, "")
    .replace(/^ *(?:error|stack|diff): (?:\|-?\n)?/gm, "")
    .replace(/^ *location: /gm, "at ");
}

export function nodeCounts(text: string, mark: string): Counts {
  const sum = (words: string) => total(text, new RegExp(`^${mark} (?:${words}) (\\d+)$`, "gm"));
  return { passed: sum("pass"), failed: sum("fail|cancelled"), skipped: sum("skipped|todo") };
}
