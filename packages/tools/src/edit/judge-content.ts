import { addsOmissionMarker, type Failure, failure } from "@understudy/base";

/** Refuses text that only stands in for content which the model never saw. */
export function judgeContent(before: string, after: string): Failure | undefined {
  if (addsOmissionMarker(before, after)) {
    return failure(
      "writes_marker",
      "Refused: the text holds a marker that stands for omitted content. Write the real text, or Edit around it.",
    );
  }
  if (after.includes("\ufffd") && !before.includes("\ufffd")) {
    return failure(
      "writes_unreadable",
      "Refused: the text holds U+FFFD, which stands for bytes that could not be read. Read their file with `encoding`. If you mean that very character, write it as an escape.",
    );
  }
  return undefined;
}
