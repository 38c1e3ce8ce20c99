import { quoted, type Refusal, refuse } from "../../verdict.js";
import { words } from "../../words.js";
import type { GitSubcommand } from "./subcommands.js";

export type GitArgument =
  | { kind: "option"; name: string; value?: string | undefined; spelled: string }
  | { kind: "operand"; text: string; afterDashes: boolean }
  | { kind: "dashes" };

/** Short flags whose optional value is whatever follows them in the word. */
const ATTACHED = /^-(?:[UMCBn]\d+%?|u(?:no|normal|all))$/;
const MAX_CLUSTER_CHARS = 1000;

/** Reads the arguments and respells each option on its own, value attached, so that git cannot read them otherwise. */
export function readArguments(name: string, rule: GitSubcommand, args: readonly string[]): GitArgument[] | Refusal {
  const flags = new Set(words(rule.flags));
  const values = new Set(words(rule.values ?? ""));
  const read: GitArgument[] = [];
  const queue = args.toReversed();
  let afterDashes = false;
  for (let word = queue.pop(); word !== undefined; word = queue.pop()) {
    if (afterDashes || !/^-./s.test(word)) {
      read.push({ kind: "operand", text: word, afterDashes });
      continue;
    }
    if (word === "--") {
      afterDashes = true;
      read.push({ kind: "dashes" });
      continue;
    }
    const long = word.startsWith("--");
    const option = long ? (word.split("=")[0] ?? word) : word.slice(0, 2);
    const rest = word.slice(option.length);
    if (values.has(option)) {
      const value = rest === "" ? queue.pop() : rest.slice(long ? 1 : 0);
      if (!value) return refuse("invalid_command", `git ${name} ${option} needs a value. Add one.`);
      read.push({ kind: "option", name: option, value, spelled: option + (long ? "=" : "") + value });
    } else if (/^-\d+$/.test(word) || (flags.has(option) && (long || rest === "" || ATTACHED.test(word)))) {
      read.push({ kind: "option", name: option, spelled: word });
    } else if (flags.has(option) && !rest.startsWith("-") && word.length <= MAX_CLUSTER_CHARS) {
      read.push({ kind: "option", name: option, spelled: option });
      queue.push(`-${rest}`);
    } else {
      return refuse(
        "option_not_allowed",
        `git ${name} ${quoted(option)} is not one of the read-only options that are allowed. Leave it out, or spell it in full.`,
      );
    }
  }
  return read;
}
