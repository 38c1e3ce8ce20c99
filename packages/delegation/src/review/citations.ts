import type { ChangeSet } from "@understudy/changes";
import type { Workspace } from "@understudy/tools";
import type { Citation } from "./opinion.js";

const MAX_FILE_CHARS = 5_000_000;
/** A line number that is worked out from a diff is often a little off. */
const SLACK_LINES = 3;

const squeeze = (text: string) => text.replace(/\s+/g, " ").trim();

/** The line at or near the cited one that holds the quote. */
function lineOf(text: string, { line, quote }: Citation): number | undefined {
  const [wanted = ""] = quote.split("\n").map(squeeze);
  const first = Math.max(1, line - SLACK_LINES);
  return text
    .split("\n")
    .slice(first - 1, line + SLACK_LINES)
    .flatMap((each, index) => (squeeze(each).includes(wanted) ? first + index : []))
    .sort((a, b) => Math.abs(a - line) - Math.abs(b - line))[0];
}

/** Where a citation's quote really is, in the tree or in what the job removed. Undefined if it is not there. */
export async function confirmCitation(
  citation: Citation,
  workspace: Pick<Workspace, "readText">,
  changes: Pick<ChangeSet, "versions">,
): Promise<string | undefined> {
  const { path } = citation;
  const read = await workspace.readText(path, MAX_FILE_CHARS);
  const now = read.ok ? lineOf(read.text, citation) : undefined;
  if (now) return `${path}:${now}`;
  const old = lineOf(changes.versions(path).before.bytes?.toString() ?? "", citation);
  return old ? `${path}:${old} before the change` : undefined;
}
