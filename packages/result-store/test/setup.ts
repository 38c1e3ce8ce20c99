import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { onTestFinished } from "vitest";
import { createReader } from "../src/index.js";

export async function temporaryFolder() {
  const folder = await mkdtemp(join(tmpdir(), "result-store-"));
  onTestFinished(() => rm(folder, { recursive: true, force: true }));
  return folder;
}

export const readContent = (key, text) => (key === "content" ? { text } : undefined);
export const readerOf = (content) => createReader({ title: "Title", content }, readContent);

/** Throws a failure, so that a test can go on with the value. */
export function must(outcome) {
  if (!outcome.ok) throw new Error(`${outcome.code}: ${outcome.message}`);
  return outcome;
}

const PIECES = [
  "a",
  "word ",
  "😀",
  "\ud83d",
  "\ude00",
  '"',
  "\\",
  "\n",
  "\n\n",
  "\u0001",
  "é",
  "漢",
  "\ufeff",
  "\n\n## H\n\n",
];
export const awkwardText = fc.string({ unit: fc.constantFrom(...PIECES), maxLength: 60, size: "max" });
export const longAwkwardText = (most) =>
  fc.tuple(awkwardText, awkwardText, fc.nat(most)).map(([head, body, times]) => head + body.repeat(times));
