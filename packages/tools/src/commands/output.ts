import { stripVTControlCharacters } from "node:util";
import { omissionMarker } from "@understudy/base";
import type { Redactor } from "@understudy/policy";
import { cutOutput } from "./output/cut.js";
import { failureLines } from "./output/failure-lines.js";

/** The whole output is kept up to this size. Of more, the two ends are, and the first failures between them. */
export const MAX_WHOLE_CHARS = 8_000_000;
const END_CHARS = MAX_WHOLE_CHARS / 2;
const MAX_RESCUED_CHARS = 100_000;
/** Given up at the edge of a drop after masking, so that half a secret is never left there. */
const MARGIN_CHARS = 16_384;
const MAX_LINE_CHARS = 65_536;
const CONTROL_CODES = /[^\P{Cc}\t\n]/gu;

/** Of a tool result's limit, what is left for the exit code and the notes around the output. */
export const FRAME_CHARS = 500;

/** Both streams in order: masked, and without control codes. Read it once the command has ended. */
export interface Output {
  add(text: string): void;
  /** What a model is shown. If that is not all, the notice names `savedAs`, where the caller has put `whole()`. */
  text(savedAs?: string): string;
  isCut(): boolean;
  whole(): string;
}

/** Cleans output as it arrives, in bounded memory however long it goes on. */
export function collectOutput(maxChars: number, redactor: Redactor): Output {
  let head = "";
  let rescued = "";
  let tail = "";
  let dropped = 0;
  let openLine = "";
  let masked: [head: string, rescued: string, tail: string] | undefined;

  function store(raw: string) {
    const text = clean(raw);
    const room = END_CHARS - head.length;
    head += text.slice(0, room);
    tail += text.slice(room);
    if (tail.length > 2 * END_CHARS) dropMiddle();
  }

  function dropMiddle() {
    // It ends with a line, where there is one, so that no failure's line is split.
    const edge = tail.length - END_CHARS;
    const middle = tail.slice(0, edge + tail.slice(edge, edge + MAX_LINE_CHARS).indexOf("\n") + 1);
    rescued += failureLinesIn(middle, MAX_RESCUED_CHARS - rescued.length);
    dropped += middle.length;
    tail = tail.slice(middle.length);
  }

  function finish(): [string, string, string] {
    store(openLine);
    if (tail.length > END_CHARS) dropMiddle();
    const mask = (text: string) => redactor.mask(text).toWellFormed();
    if (dropped === 0) return [mask(head + tail), "", ""];
    const [start, end] = [mask(head), mask(tail)];
    // The margins are dropped too, and may hold failures.
    const kept = start
      .slice(0, -MARGIN_CHARS)
      .replace(/(?<=\n)[^\n]{1,1000}$/, "")
      .toWellFormed();
    const rest = end.slice(MARGIN_CHARS).toWellFormed();
    const [before, after] = [start.slice(kept.length), end.slice(0, MARGIN_CHARS)];
    const found = failureLinesIn(before, MARGIN_CHARS) + rescued + failureLinesIn(after, MARGIN_CHARS);
    const lines = found && !kept.endsWith("\n") ? `\n${found}` : found;
    dropped += before.length + after.length - lines.length;
    return [kept, mask(lines), rest];
  }

  function parts() {
    masked ??= finish();
    return masked;
  }

  return {
    add(text) {
      const end = text.lastIndexOf("\n") + 1;
      if (end > 0) {
        store(openLine + text.slice(0, end));
        openLine = "";
      }
      openLine += text.slice(end);
      if (openLine.length <= MAX_LINE_CHARS) return;
      // A progress bar may redraw one line for hours.
      const redrawn = openLine.lastIndexOf("\r", openLine.length - 2) + 1;
      if (redrawn === 0) store(openLine);
      openLine = redrawn === 0 ? "" : openLine.slice(redrawn);
    },
    text: (savedAs) => cutOutput(parts().join(""), maxChars, { dropped, savedAs }),
    isCut: () => parts()[0].length > maxChars || dropped > 0,
    whole() {
      const [start, failures, end] = parts();
      return dropped === 0 ? start : `${start}\n${omissionMarker(dropped)}\n${failures}${end}`;
    },
  };
}

/** The lines that name a failure, until they fill `room`. Part of a line may end in half a secret, so none is taken. */
function failureLinesIn(text: string, room: number): string {
  if (room <= 0) return "";
  let lines = "";
  for (const line of failureLines(text)) {
    if (line.text.endsWith("\n")) lines += line.text;
    if (lines.length >= room) break;
  }
  // A copy, since a slice would keep the whole text alive.
  return structuredClone(lines);
}

function clean(raw: string): string {
  const plain = stripVTControlCharacters(raw);
  const drawn = plain.includes("\r") ? plain.split("\n").map(lastDrawn).join("\n") : plain;
  return drawn.replace(CONTROL_CODES, "");
}

const lastDrawn = (line: string): string => line.split("\r").findLast((part) => part !== "") ?? "";
