import { parseXml, XmlElement, XmlError } from "@rgrove/parse-xml";
import { type Counts, NO_TESTS, type Reading } from "../report.js";
import { failedTest } from "../scan.js";

/** Where Maven and Gradle write their reports unasked, and the usual names for one that a command asks for. */
export const isReportFile = (path: string) =>
  /(?:^|\/)(?:(?:surefire-reports|failsafe-reports|test-results)\/(?:.*\/)?TEST-[^/]*|junit[^/]*|(?:test-?)?(?:results?|report))\.xml$/.test(
    path,
  );

const childrenOf = ({ children }: XmlElement) => children.filter((child) => child instanceof XmlElement);
const casesIn = (element: XmlElement): XmlElement[] =>
  element.name === "testcase" ? [element] : childrenOf(element).flatMap(casesIn);

function rootOf(xml: string): XmlElement[] {
  try {
    const { root } = parseXml(xml);
    return root && /^testsuites?$/.test(root.name) ? [root] : [];
  } catch (error) {
    // A run that was stopped leaves half a file.
    if (error instanceof XmlError) return [];
    throw error;
  }
}

export function readJunit(files: readonly string[]): Reading | undefined {
  const roots = files.flatMap(rootOf);
  if (roots.length === 0) return undefined;
  const counts: Counts = { ...NO_TESTS };
  const failures = roots.flatMap(casesIn).flatMap((testCase) => {
    const { classname, name } = testCase.attributes;
    const fault = childrenOf(testCase).find((child) => child.name === "failure" || child.name === "error");
    const isSkipped = childrenOf(testCase).some((child) => child.name === "skipped");
    counts[fault ? "failed" : isSkipped ? "skipped" : "passed"]++;
    if (!fault) return [];
    const { message = "" } = fault.attributes;
    const detail = fault.text.trimStart().split("\n", 1)[0]?.includes(message)
      ? fault.text
      : `${message}\n${fault.text}`;
    return [failedTest([classname, name].filter(Boolean).join("."), detail)];
  });
  return { counts, failures };
}
