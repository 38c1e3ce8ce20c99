import type { HereDoc, HereString } from "unbash";
import type { Refusal } from "../../verdict.js";
import type { Context } from "../context.js";
import type { Edit } from "./edits.js";

export type Shell = "bash" | "sh";

/** What is known, and what is gathered, while one script is judged. */
export interface Scope {
  context: Context;
  shell: Shell;
  /** A failure anywhere must fail the script. */
  isCheck: boolean;
  /** The script is the text of an `eval`, and runs in the shell around it. */
  isEvaluated?: boolean;
  functions: ReadonlySet<string>;
  /** To apply to the script's text. */
  edits: Edit[];
  /** Shared with nested scripts. */
  needs: { gitCalls: number; toolFolders: Set<string> };
  /** Texts that an enclosing `xargs` or `find` replaces at run time. */
  placeholders: readonly string[];
  /** The current command's standard input, if the script spells it out. */
  input?: HereDoc | HereString | undefined;
  /** Judges a script inside this one, and gives its text as it must run. */
  judgeNested(source: string, scope: Scope): string | Refusal;
}
