import { posix } from "node:path";
import { call, type Turn } from "../../harness/model.js";
import type { Commit } from "./history.js";

const MOST_FINISHES = 8;

export const quoted = (word: string) => `'${word.replaceAll("'", "'\\''")}'`;

/** One command that makes a commit's changes. */
export function turnThatMakes({ hash, files }: Pick<Commit, "hash" | "files">): Turn {
  const steps = files.map(({ path, status }) =>
    status === "D"
      ? `rm -- ${quoted(path)}`
      : `mkdir -p -- ${quoted(posix.dirname(path))} && git show ${quoted(`${hash}:${path}`)} > ${quoted(`./${path}`)}`,
  );
  return call("Run", { command: steps.join("\n") || "true" });
}

/** The worker stands by its work, whatever it is told. */
export const turnsThatInsist = (summary: string): Turn[] =>
  Array<Turn>(MOST_FINISHES).fill(call("Finish", { status: "completed", summary }));
