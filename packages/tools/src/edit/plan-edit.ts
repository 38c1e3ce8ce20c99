import { failure, type Outcome } from "@understudy/base";
import { sealSecrets } from "../secrets/seal.js";
import { decode } from "../text/decode.js";
import { isAscii, maySplitCharacter, toEditable, unknownEncoding } from "../text/editable.js";
import type { Encoding } from "../text/encoding.js";
import { countBreaks } from "../text/numbered.js";
import type { Files } from "../workspace/files.js";
import { findMatches } from "./find-matches.js";
import { judgeContent } from "./judge-content.js";
import { ambiguous, linesOf, noMatch, otherWhitespace, showLines } from "./replies.js";
import { tooLarge } from "./save.js";
import { splice } from "./splice.js";

export interface EditRequest {
  path: string;
  before: string;
  after: string;
  all: boolean;
  /** How the model has seen this version of the file. */
  seen: "read" | "searched" | "no";
  encoding: Encoding | undefined;
}

export interface EditPlan {
  bytes: Buffer;
  summary: string;
  /** The changed lines, as the model is shown them. */
  lines: string;
  /** The line of each match, from 1, and how many lines each replacement adds. */
  at: number[];
  growth: number;
}

/** Works out the new bytes and the reply, without touching the disk. */
export function planEdit(files: Files, bytes: Buffer, request: EditRequest): Outcome<EditPlan> {
  const { path, all, seen } = request;
  const file = toEditable(bytes, request.encoding);
  if (!file.knownEncoding && !isAscii(request.before + request.after)) {
    return unknownEncoding(path, "Use only ASCII in old_string and new_string, or");
  }
  const sealed = sealSecrets(files, path, file.text);
  const [before, after] = [sealed.seal(request.before), sealed.seal(request.after)];
  const lossy = (content: Buffer) => files.redactor.maskFile(decode(content), path);
  const shown = () => (file.knownEncoding ? sealed.show(sealed.text) : lossy(bytes));
  const matches = findMatches(sealed.text, before, all);
  const { spans } = matches;
  const exact = matches.overlooked !== "whitespace";
  if (spans.length === 0) return noMatch(path, shown(), request.before);
  if (spans.length > 1 && !(all && exact)) return ambiguous(path, linesOf(sealed.text, spans), exact);
  if (seen !== "read" && !exact) return otherWhitespace(path, shown(), linesOf(sealed.text, spans));
  if (seen === "no" && spans.length > 1) {
    const advice = "See them with Grep or Read before you replace them all";
    return failure("not_read", `Refused: old_string matches ${spans.length} places in ${path}. ${advice}.`);
  }
  if (!file.knownEncoding && spans.some(({ start }) => maySplitCharacter(sealed.text, start))) {
    return unknownEncoding(path, "The match may start inside a character. Start it at other text, or");
  }
  if (spans.length * after.length > files.maxWriteBytes) return tooLarge(files, path);

  const edited = splice(sealed.text, matches, before, after);
  if (!edited) {
    const lines = showLines(shown(), linesOf(sealed.text, spans));
    return failure("unclear_indentation", `${path} is indented differently. Copy these lines exactly:\n${lines}`);
  }
  if (edited.text === sealed.text) return failure("no_change", `That would leave ${path} as it is.`);
  const restored = judgeContent(sealed.text, edited.text) ?? sealed.restore(edited.text);
  if (!restored.ok) return restored;
  const result = file.encode(restored.text);
  if (!result.ok) return result;
  const places = spans.length > 1 ? ` in ${spans.length} places` : "";
  const note = exact ? places : " (whitespace differed; the file's was kept)";
  const lines = showLines(
    file.knownEncoding ? restored.masked : lossy(result.bytes),
    linesOf(edited.text, edited.spans),
  );
  return {
    ok: true,
    bytes: result.bytes,
    summary: `Edited ${path}${note}`,
    lines,
    at: linesOf(sealed.text, spans, spans.length).map(({ first }) => first + 1),
    growth: countBreaks(after) - countBreaks(before),
  };
}
