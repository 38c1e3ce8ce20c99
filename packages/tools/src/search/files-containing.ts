import type { Outcome } from "@understudy/base";
import type { Files } from "../workspace/files.js";
import { scopeFilter } from "./file-filter.js";
import { findLines } from "./find-lines.js";
import { passesOver } from "./passes.js";
import { plainText } from "./pattern.js";

const MAX_FILES = 100;

export async function filesContaining(files: Files, text: string): Promise<Outcome<{ paths: string[] }>> {
  const query = { regex: plainText(text).regex, signal: undefined };
  const passes = await passesOver(files, ".", scopeFilter());
  const searched = await findLines(files, query, passes, { files: MAX_FILES, hitsPerFile: 1, count: false });
  return searched.ok ? { ok: true, paths: searched.found.map(({ path }) => path) } : searched;
}
