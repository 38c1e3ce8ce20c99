import { isUtf8 } from "node:buffer";
import { CHANGE_LIMITS } from "../limits.js";
import { linesOf } from "./lines.js";

/** Lines with one character for each byte, so that any encoding compares exactly and none has to be known. */
export interface Text {
  lines: string[];
  /** The lines were converted to UTF-8 from this, as its byte-order mark allows. */
  converted?: "UTF-16LE" | "UTF-16BE";
}

/** Undefined for a file that is binary or too large. */
export function textOf(bytes: Buffer): Text | undefined {
  if (bytes.length > CHANGE_LIMITS.textBytes) return undefined;
  const mark = bytes.length % 2 === 0 ? bytes.toString("hex", 0, 2) : "";
  if (mark !== "fffe" && mark !== "feff")
    return bytes.includes(0) ? undefined : { lines: linesOf(bytes.toString("latin1")) };
  const text = (mark === "fffe" ? bytes : Buffer.from(bytes).swap16()).toString("utf16le");
  if (text.includes("\0")) return undefined;
  const whole = text.replace(/\p{Surrogate}/gu, (half) => `\\u${half.charCodeAt(0).toString(16)}`);
  return {
    lines: linesOf(Buffer.from(whole).toString("latin1")),
    converted: mark === "fffe" ? "UTF-16LE" : "UTF-16BE",
  };
}

export const isUtf8Line = (line: string): boolean => isUtf8(Buffer.from(line, "latin1"));

/** In a line that is not UTF-8, every byte past ASCII is escaped: some pairs would pass for letters by chance. */
export function showLine(line: string): string {
  if (isUtf8Line(line)) return Buffer.from(line, "latin1").toString();
  return line.replace(/[\x80-\xff]/g, (byte) => `\\x${byte.charCodeAt(0).toString(16)}`);
}
