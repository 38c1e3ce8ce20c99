import { stripVTControlCharacters } from "node:util";
import { keepHeadAndTail } from "@understudy/base";
import type { Redactor } from "@understudy/policy";

/** Kept beyond what is shown, so that a secret at the edge of a cut is still whole when it is masked. */
const MARGIN_CHARS = 16_384;
const MAX_LINE_CHARS = 65_536;
const COUNT_DIGITS = 16;
const OMITTED_COUNT = /(?<=\n\[… )\d+(?= characters omitted …\]\n)/;
const CONTROL_CODES = /[^\P{Cc}\t\n]/gu;

/** Of a tool result's limit, what is left for the exit code and the notes around the output. */
export const FRAME_CHARS = 500;

export interface Output {
  add(text: string): void;
  text(): string;
}

/** Cleans output as it arrives and keeps only its two ends, so endless output costs no more memory than a little. */
export function collectOutput(maxChars: number, redactor: Redactor): Output {
  const keep = maxChars + MARGIN_CHARS;
  let head = "";
  let tail = "";
  let dropped = 0;
  let openLine = "";

  function store(raw: string) {
    const text = clean(raw);
    const room = keep - head.length;
    head += text.slice(0, room);
    tail += text.slice(room);
    if (tail.length <= 2 * keep) return;
    dropped += tail.length - keep;
    tail = tail.slice(-keep);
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
    text() {
      store(openLine);
      openLine = "";
      const kept = redactor.mask(head + tail).toWellFormed();
      if (dropped === 0) return keepHeadAndTail(kept, maxChars);
      return keepHeadAndTail(kept, maxChars - COUNT_DIGITS).replace(OMITTED_COUNT, (n) => String(Number(n) + dropped));
    },
  };
}

function clean(raw: string): string {
  const plain = stripVTControlCharacters(raw);
  const drawn = plain.includes("\r") ? plain.split("\n").map(lastDrawn).join("\n") : plain;
  return drawn.replace(CONTROL_CODES, "");
}

const lastDrawn = (line: string): string => line.split("\r").findLast((part) => part !== "") ?? "";
