import { textOf } from "@understudy/base";

/**
 * Tells a command's processes from all others where there is no process namespace. It is a file size limit of some
 * petabytes: every descendant inherits it, whatever its session, parent or environment, and Linux shows it in /proc.
 */
export interface Mark {
  /** The argument of `ulimit -f`. */
  blocks: number;
  /** Matches the line of /proc/PID/limits, as a JavaScript or an extended POSIX expression. */
  pattern: string;
}

export function createMark(): Mark {
  const blocks = 2 ** 42 + Math.floor(Math.random() * 2 ** 42);
  // Shells disagree about the size of a block.
  return { blocks, pattern: `^Max file size +[0-9]+ +(${blocks * 512}|${blocks * 1024}) ` };
}

export const carriesMark = (pid: string, mark: Mark): boolean =>
  new RegExp(mark.pattern, "m").test(textOf(`/proc/${pid}/limits`) ?? "");
