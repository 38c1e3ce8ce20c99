import { type Refusal, refuse } from "../../verdict.js";
import { type Context, UNKNOWN } from "../context.js";
import { planGit } from "../git/plan.js";
import { JUDGED, standInCall } from "../git/stand-in.js";
import { shellQuote } from "../quote.js";
import { type Edit, insertion } from "./edits.js";
import type { ShellWord } from "./values.js";

/**
 * Edits that turn a git command of a script into a call of the stand-in with the planned arguments. A word that
 * expands stays where it is, as it was written, so that substitutions in it can be edited too.
 */
export function rewriteGitCall(words: readonly ShellWord[], context: Context): Edit[] | Refusal {
  const [, ...args] = words;
  const given = args.map(({ value, expands }) => (expands && !value.includes(UNKNOWN) ? value + UNKNOWN : value));
  const plan = planGit(given, context);
  if (!plan.ok) return plan;

  const expanding = args.map((word, at) => ({ word, text: given[at] ?? "" })).filter(({ word }) => word.expands);
  const edits = words.filter(({ expands }) => !expands).map(({ pos, end }) => ({ pos, end, text: "" }));
  let pending = standInCall(expanding.length > 0 ? { ...plan, listing: [] } : plan).map(shellQuote);
  const judged = (text: string) => shellQuote(JUDGED + text);
  for (const [at, arg] of plan.args.entries()) {
    const next = arg.includes(UNKNOWN) ? expanding.shift() : undefined;
    if (!next) {
      pending.push(judged(arg));
      continue;
    }
    const { word, text } = next;
    const isOption = arg.startsWith("-");
    if (isOption && !arg.endsWith(text)) {
      return refuse("option_not_allowed", "a git option whose value expands must be a word of its own. Separate it.");
    }
    const isPattern = at === plan.pattern?.at;
    if (isPattern && !plan.pattern?.afterDashes) pending.push(judged("-e"));
    else if (isOption && arg !== text) pending.push(judged(arg.slice(0, -text.length).replace(/=$/, "")));
    // What `xargs` appends has no text here to put a mark on.
    const isText = word.end > word.pos && (isOption || isPattern);
    edits.push(insertion(word.pos, ` ${pending.join(" ")} ${isText ? JUDGED : ""}`));
    pending = [];
  }
  return [...edits, insertion(words.at(-1)?.end ?? 0, ` ${pending.join(" ")} `)];
}
