/** Why an option, word or subcommand is refused, and what to do instead. */
export const REASONS = {
  runsProgram: "chooses another program to run. Leave it out",
  inlineCode: "runs code that is in no file. Write the code to a file and run that",
  shellCode: "hands a script to another shell. Run the commands themselves",
  config: "changes the tool's own configuration. Leave it out",
  installs: "installs or downloads packages. Use what is installed, and report what is missing",
  publishes: "publishes, or reaches the network. Leave that to the user",
  unfiltered: "would show files that are kept secret. Use Read, Glob or Grep",
};

export type Reason = keyof typeof REASONS;

/** Names separated by white space. */
type Names = string;
type ByReason<T> = Partial<Record<Reason, T>>;

/** How to read one program's arguments. A subcommand inherits the lists of options from its program. */
export interface Rule {
  /** `clusters`: `-ab` is `-a -b`. `words`: `-ab` is `--ab`. By default `-ab` is `-a b` if `-a` is listed. */
  spelling?: "clusters" | "words";
  /** Long options may be shortened. */
  abbreviates?: true;
  /** Options known to take no value. */
  flags?: Names;
  /** Options whose value is the next word. */
  values?: Names;
  /** Likewise, where the value is a pattern or name and never a path. */
  text?: Names;
  /** Likewise, where the value is the folder that later paths start from. */
  chdir?: Names;
  /** Likewise, where the value is a module to run and ends the options. */
  module?: Names;
  /** Refused anywhere before `--`. */
  options?: ByReason<Names>;
  /** Refused before the first operand; afterwards they belong to something else. */
  leadingOptions?: ByReason<Names>;
  /** Tried on every argument that is not a `text` value. */
  words?: ByReason<RegExp>;
  /** Tried on operands only: goals, tasks and targets. */
  targets?: ByReason<RegExp>;
  /** Allowed subcommands, keyed by their names. */
  subcommands?: Record<Names, Rule>;
  refusedSubcommands?: ByReason<Names>;
  /**
   * What the first operand is, if not one of `subcommands`. `program`: another command, judged in turn.
   * `script`: a file, and the rest is its own. `task`: a project script or an installed program.
   * `name`: a word to skip, after which the program's own rule starts again. `any`: nothing special.
   */
  operand?: "program" | "script" | "task" | "name" | "any";
  /** Operands that are the project's own scripts, although `operand` is `program`. */
  scripts?: RegExp;
  /** The first operand is a pattern or a program's text, unless one of these options gives that. */
  patternOptions?: Names;
  /** Its arguments are text, or names of files that it does not open. */
  opensNoFile?: true;
  /** What running it with no operand does. */
  bare?: Reason;
  /** Under the strict rules, runs only if the operator lists it. */
  optIn?: true;
}

export type Programs = Record<Names, Rule>;
