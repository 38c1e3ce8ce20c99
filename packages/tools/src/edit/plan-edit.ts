import { failure, type Outcome } from "@understudy/base";
import { decode } from "../text/decode.js";
import { isAscii, maySplitCharacter, toEditable, unknownEncoding } from "../text/editable.js";
import type { Files } from "../workspace/files.js";
import { findMatches } from "./find-matches.js";
import { hideSecrets } from "./hide-secrets.js";
import { ambiguous, linesOf, noMatch, showLines } from "./replies.js";
import { judgeContent, tooLarge } from "./save.js";
import { splice } from "./splice.js";

export interface EditRequest {
  path: string;
  before: string;
  after: string;
  all: boolean;
  /** Whether the model has seen this version of the file. */
  read: boolean;
}

/** Works out the new bytes and the reply, without touching the disk. */
export function planEdit(files: Files, bytes: Buffer, request: EditRequest): Outcome<{ bytes: Buffer; text: string }> {
  const { path, before, after, all } = request;
  const file = toEditable(bytes);
  if (!file.knownEncoding && !isAscii(before + after)) {
    return unknownEncoding(path, "Use only ASCII in old_string and new_string.");
  }
  const hidden = hideSecrets(file.text, files.redactor);
  const shown = (content: Buffer, masked: string) =>
    file.knownEncoding ? masked : files.redactor.mask(decode(content));
  const matches = findMatches(hidden.searchable, before, all);
  const { spans } = matches;
  const exact = matches.overlooked !== "whitespace";
  if (spans.length === 0) return noMatch(path, shown(bytes, hidden.masked), before);
  if (spans.length > 1 && !(all && exact)) return ambiguous(path, linesOf(file.text, spans), exact);
  if (!request.read && (spans.length > 1 || !exact)) {
    return failure("not_read", `Refused: old_string is not one exact match in ${path}. Read the file first.`);
  }
  if (!file.knownEncoding && spans.some(({ start }) => maySplitCharacter(file.text, start))) {
    return unknownEncoding(path, "The match may start inside a character; start it at other text.");
  }
  if (spans.length * after.length > files.maxWriteBytes) return tooLarge(files, path);

  const edited = splice(file.text, matches, before, after);
  if (!edited) {
    const lines = showLines(shown(bytes, hidden.masked), linesOf(file.text, spans));
    return failure("unclear_indentation", `${path} is indented differently. Copy these lines exactly:\n${lines}`);
  }
  if (edited.text === file.text) return failure("no_change", `That would leave ${path} as it is.`);
  const refusal = judgeContent(files, file.text, edited.text);
  if (refusal) return refusal;
  const masked = files.redactor.mask(edited.text);
  if ([...hidden.values].some((value) => masked.includes(value) && !hidden.masked.includes(value))) {
    return failure("edits_mask", "Refused: that would uncover a hidden value. Leave the text next to it as it is.");
  }
  const result = file.encode(edited.text);
  const note = !exact
    ? " (whitespace differed; the file's was kept)"
    : spans.length > 1
      ? ` in ${spans.length} places`
      : "";
  const lines = showLines(shown(result, masked), linesOf(edited.text, edited.spans));
  return { ok: true, bytes: result, text: `Edited ${path}${note}:\n${lines}` };
}
