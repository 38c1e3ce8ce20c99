import { formatPatch, type StructuredPatch, type StructuredPatchHunk } from "diff";
import type { Blobs } from "../record/blobs.js";
import type { Version } from "../tree/version.js";
import { type Edit, editsBetween, linesOf } from "./lines.js";
import type { NetChange } from "./net.js";
import { isUtf8Line, showLine, type Text, textOf } from "./text.js";

export interface FilePatch {
  text: string;
  /** Why the text is not the file's own bytes. Its headers are then comments, so that git passes over it. */
  caveat?: string;
  insertions: number;
  deletions: number;
}

const CONTEXT = 3;

function textOfVersion(version: Version, blobs: Blobs): Text | undefined {
  const bytes = version?.type === "link" ? Buffer.from(version.target) : blobs.read(version);
  return bytes && textOf(bytes);
}

/** In git's format. Undefined when a side cannot be shown as text. */
export function patchOf({ path, before, after }: NetChange, blobs: Blobs): FilePatch | undefined {
  const modeOnly = before?.type === "file" && after?.type === "file" && before.hash === after.hash;
  const [oldText, newText] = [before, after].map((side) =>
    side === null || modeOnly ? { lines: [] } : textOfVersion(side, blobs),
  );
  if (oldText === undefined || newText === undefined) return undefined;
  const [oldMode, newMode] = [gitModeOf(before), gitModeOf(after)];
  // Git writes a file that became a link, or the reverse, as a removal and a creation.
  const patches =
    before && after && before.type !== after.type
      ? [describe(path, oldText.lines, [], oldMode, undefined), describe(path, [], newText.lines, undefined, newMode)]
      : [describe(path, oldText.lines, newText.lines, oldMode, newMode)];
  const lines = patches.flatMap((patch) => patch.hunks.flatMap((hunk) => hunk.lines));
  const shown = patches.filter((patch) => patch.hunks.length > 0 || patch.oldMode || patch.newMode);
  const caveats = [oldText, newText].flatMap((text: Text) => text.converted ?? []);
  const caveat = [
    ...new Set(caveats),
    ...(lines.every(isUtf8Line) ? [] : ["bytes that are not UTF-8 shown as \\xNN"]),
  ].join(", ");
  return {
    text: shown.map((patch) => format(patch, caveat !== "")).join(""),
    ...(caveat && { caveat }),
    insertions: lines.filter((line) => line[0] === "+").length,
    deletions: lines.filter((line) => line[0] === "-").length,
  };
}

function format(patch: StructuredPatch, asComment: boolean): string {
  const hunks = patch.hunks.map((hunk) => ({ ...hunk, lines: hunk.lines.map(showLine) }));
  const text = formatPatch({ ...patch, hunks });
  if (!asComment) return text;
  const lines = linesOf(text);
  const firstHunk = hunks.length > 0 ? lines.findIndex((line) => line.startsWith("@@")) : lines.length;
  return lines.map((line, index) => (index < firstHunk || line.startsWith("@@") ? `# ${line}` : line)).join("");
}

function gitModeOf(version: Version): string | undefined {
  if (version?.type === "link") return "120000";
  if (version?.type === "file") return version.mode & 0o100 ? "100755" : "100644";
  return undefined;
}

function describe(
  path: string,
  before: string[],
  after: string[],
  oldMode?: string,
  newMode?: string,
): StructuredPatch {
  return {
    isGit: true,
    isCreate: oldMode === undefined,
    isDelete: newMode === undefined,
    oldFileName: oldMode ? `a/${path}` : "/dev/null",
    newFileName: newMode ? `b/${path}` : "/dev/null",
    oldHeader: undefined,
    newHeader: undefined,
    ...(oldMode !== newMode && { oldMode, newMode }),
    hunks: groupNearby(editsBetween(before, after)).map((edits) => hunkOf(edits, before, after)),
  };
}

function groupNearby(edits: readonly Edit[]): [Edit, ...Edit[]][] {
  const groups: [Edit, ...Edit[]][] = [];
  for (const edit of edits) {
    const group = groups.at(-1);
    if (group && edit.oldStart - (group.at(-1)?.oldEnd ?? 0) <= 2 * CONTEXT) group.push(edit);
    else groups.push([edit]);
  }
  return groups;
}

function hunkOf(edits: [Edit, ...Edit[]], before: readonly string[], after: readonly string[]): StructuredPatchHunk {
  const lines: string[] = [];
  const add = (sign: string, added: readonly string[]) => {
    for (const line of added) {
      if (line.endsWith("\n")) lines.push(sign + line.slice(0, -1));
      else lines.push(sign + line, "\\ No newline at end of file");
    }
  };
  const [first] = edits;
  const oldStart = Math.max(0, first.oldStart - CONTEXT);
  let at = oldStart;
  let growth = 0;
  for (const edit of edits) {
    add(" ", before.slice(at, edit.oldStart));
    add("-", before.slice(edit.oldStart, edit.oldEnd));
    add("+", after.slice(edit.newStart, edit.newEnd));
    growth += edit.newEnd - edit.newStart - (edit.oldEnd - edit.oldStart);
    at = edit.oldEnd;
  }
  add(" ", before.slice(at, at + CONTEXT));
  const oldLines = Math.min(before.length, at + CONTEXT) - oldStart;
  const newStart = first.newStart - (first.oldStart - oldStart);
  return { oldStart: oldStart + 1, oldLines, newStart: newStart + 1, newLines: oldLines + growth, lines };
}
