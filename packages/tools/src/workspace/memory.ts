import type { Stats } from "node:fs";

/** Lines from `first` to `last`, counted from 1. */
export interface LineRange {
  first: number;
  last: number;
}

/** What Read has not yet shown of one version of a file. */
export interface Unseen {
  lines: LineRange[];
  /** For a long line among them: the first column that is still to be shown. */
  columns: Map<number, number>;
}

/** What the file tools keep from call to call, beside the version of each file that the model last saw. */
export interface Memory {
  /** By version, so that it follows a file that is moved. */
  unseen: Map<string, Unseen>;
  /** By path: the encoding that the model named, and for which version. */
  encodings: Map<string, { name: string; version?: string }>;
  /** By path: the stamp of each file when Grep last found something in it. */
  searched: Map<string, string>;
  /** By path: the values that may be written back there. */
  secrets: Map<string, Set<string>>;
  /** By path, for JSON that a write has broken: what it held before, if it existed. */
  lastParsed: Map<string, Buffer | undefined>;
}

export const stampOf = ({ ino, size, mtimeMs }: Stats): string => `${ino} ${size} ${mtimeMs}`;

export const nothingUnseen = (): Unseen => ({ lines: [], columns: new Map() });

/** A read is kept as its version, then `whole` or `part`, then any encoding. A version alone counts as `part`. */
export function recallReads(reads: Readonly<Record<string, string>> = {}): {
  seen: Map<string, string>;
  memory: Memory;
} {
  const seen = new Map<string, string>();
  const memory: Memory = {
    unseen: new Map(),
    encodings: new Map(),
    searched: new Map(),
    secrets: new Map(),
    lastParsed: new Map(),
  };
  for (const [path, read] of Object.entries(reads)) {
    const [version = "", extent, name] = read.split(" ");
    seen.set(path, version);
    if (extent === "whole") memory.unseen.set(version, nothingUnseen());
    if (name) memory.encodings.set(path, { name, version });
  }
  return { seen, memory };
}

export function rememberReads({ seen, memory }: ReturnType<typeof recallReads>): Record<string, string> {
  const entries = [...seen].map(([path, version]) => {
    const extent = memory.unseen.get(version)?.lines.length === 0 ? "whole" : "part";
    return [path, [version, extent, memory.encodings.get(path)?.name].filter(Boolean).join(" ")];
  });
  return Object.fromEntries(entries);
}
