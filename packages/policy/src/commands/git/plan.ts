import { quoted, type Refusal, refuse } from "../../verdict.js";
import { words } from "../../words.js";
import { type Context, UNKNOWN } from "../context.js";
import { enterFolders } from "../path-arguments.js";
import { type GitArgument, readArguments } from "./arguments.js";
import { excludedGlobs } from "./exclusions.js";
import { listingArguments } from "./narrowing.js";
import { commitsOnly, judgeOperand } from "./operands.js";
import {
  GIT_SUBCOMMANDS,
  type GitSubcommand,
  INSTEAD_OF_WRITING,
  PLAIN_SETTING,
  SAFE_SETTINGS,
  SHOWS_FILES,
} from "./subcommands.js";

const HARMLESS_GLOBALS = new Set(["--no-pager", "-P", "--no-optional-locks", "--no-replace-objects"]);
/** With these, a file whose timestamp alone changed would count as changed unless git may refresh its index. */
const NEEDS_REFRESH = "--name-only --name-status --raw --quiet --exit-code --numstat --stat --shortstat";
/** `ls-files` cuts the paths' common prefix off the exclusions too, which ruins them. With this there is none. */
const MATCHES_NOTHING = ":(top,literal).git";
const MAX_OPERAND_PARTS = 64;

export interface GitPlan {
  ok: true;
  args: string[];
  /** The `-C` options, which decide whose configuration applies. */
  location: string[];
  showsFiles: boolean;
  /** Globs of secret files, to follow `args` as exclusions. */
  excluded: string[];
  /** Whether operands are revisions and paths, which could name a secret. */
  takesRevisions: boolean;
  /** Whether sub-folders are compared, so that `excluded` also covers shortened paths. */
  rerooted: boolean;
  /** The pattern of `grep`, where it is an operand: its place in `args`. */
  pattern?: { at: number; afterDashes: boolean };
  /** Lists every path that the command can reach. */
  listing?: string[];
  /** What goes before any subcommand: `location` and the safe settings. */
  start: string[];
}

/** Allows read-only git, and rewrites it so that it shows no secret file and runs no program of the repository's. */
export function planGit(given: readonly string[], outer: Context): GitPlan | Refusal {
  const context = { ...outer };
  const location: string[] = [];
  let at = 0;
  for (; given[at]?.startsWith("-") && given[at] !== "--version"; at++) {
    const option = given[at] ?? "";
    if (HARMLESS_GLOBALS.has(option)) continue;
    if (option !== "-C")
      return refuse("option_not_allowed", `git ${quoted(option)} can change what git runs or reads. Leave it out.`);
    const folder = given[++at] || ".";
    const refusal = enterFolders([folder], context);
    if (refusal) return refusal;
    location.push("-C", folder);
  }
  const [name, args] = nameSubcommand(given.slice(at));
  const rule = GIT_SUBCOMMANDS.get(name);
  const isOffered = ({ readsSettings }: GitSubcommand) => context.confined || !readsSettings;
  if (!rule || !isOffered(rule)) {
    const offered = [...GIT_SUBCOMMANDS].flatMap(([each, its]) => (isOffered(its) ? each : []));
    const hint = (context.confined && INSTEAD_OF_WRITING.get(name)) || `Use one of: ${offered.join(", ")}`;
    return refuse("subcommand_not_allowed", `git ${quoted(name)} is not allowed: git is read-only here. ${hint}.`);
  }
  const read = readArguments(name, rule, args);
  if (!Array.isArray(read)) return read;
  const has = (names: string) => read.some((arg) => arg.kind === "option" && words(names).includes(arg.name));
  const pattern = rule.operands === "pattern" && !has("-e") ? read.find((arg) => arg.kind === "operand") : undefined;
  const operands = read.filter((arg) => arg.kind === "operand").filter((arg) => arg !== pattern);
  const refusal = judgeOperands(name, rule, read, operands, has, context);
  if (refusal) return refusal;

  // `-L` and `--follow` take no exclusions, and could follow a rename back to a secret file.
  const tracesLines = name === "log" && has("-L");
  const excludes = !tracesLines && (rule.excludes === "always" || (rule.excludes === "on-request" && has(SHOWS_FILES)));
  const spell = (arg: GitArgument): string[] => {
    if (arg.kind === "dashes") return ["--"];
    if (arg.kind === "option") return arg.name === "--follow" && excludes ? [] : [arg.spelled];
    return [
      arg === pattern || arg.afterDashes || rule.operands === "names" || rule.operands === "none"
        ? arg.text
        : commitsOnly(arg.text),
    ];
  };
  const revisions = operands.filter((arg) => !arg.afterDashes);
  const namesPaths = operands.some((arg) => arg.afterDashes) || revisions.some((arg) => looksLikePath(arg.text));
  const settings = [...words(SAFE_SETTINGS), ...(has(NEEDS_REFRESH) ? [] : ["diff.autoRefreshIndex=false"])];
  const start = [...location, "--no-pager", "--no-optional-locks", ...settings.flatMap((setting) => ["-c", setting])];
  const rerooted = revisions.some((arg) => arg.text.includes(":"));
  const excluded = excludes ? excludedGlobs(context.paths, rerooted) : [];
  // After `grep -- PATTERN`, git still takes revisions.
  const listing = excluded.length > 0 && !pattern?.afterDashes && listingArguments({ name, operands, has });
  const leading = [
    ...start,
    ...words(name),
    ...words(rule.hardening ?? ""),
    ...(tracesLines ? ["--no-renames"] : []),
    ...(excludes && rule.walks && !namesPaths ? ["--full-history", "--sparse"] : []),
  ];
  return {
    ok: true,
    location,
    showsFiles: tracesLines || (excludes && name !== "status" && name !== "ls-files"),
    args: [
      ...leading,
      ...read.flatMap(spell),
      ...(name === "ls-files" && operands.length > 0 && !has("--error-unmatch") ? [MATCHES_NOTHING] : []),
    ],
    excluded,
    takesRevisions: rule.operands === "revisions" || rule.operands === "pattern",
    rerooted,
    ...(pattern && { pattern: { at: leading.length + read.indexOf(pattern), afterDashes: pattern.afterDashes } }),
    start,
    ...(listing && { listing }),
  };
}

function nameSubcommand([first = "", ...rest]: readonly string[]): [string, string[]] {
  if (first === "--version") return ["version", rest];
  if (GIT_SUBCOMMANDS.has(`${first} ${rest[0]}`)) return [`${first} ${rest[0]}`, rest.slice(1)];
  if (first === "reflog" && !/^[a-z]+$/.test(rest[0] ?? "")) return ["reflog show", rest];
  return [first.includes(" ") ? `"${first}"` : first, rest];
}

function judgeOperands(
  name: string,
  rule: GitSubcommand,
  read: readonly GitArgument[],
  operands: readonly { text: string }[],
  has: (names: string) => boolean,
  context: Context,
): Refusal | undefined {
  const texts = operands.map((operand) => operand.text);
  if (rule.operands === "none" && texts.length > 0 && !has(rule.listsWith ?? "")) {
    return refuse("subcommand_not_allowed", `git ${name} with a name changes the repository. Only listing is allowed.`);
  }
  if (name === "config" && (texts.length !== 1 || !PLAIN_SETTING.test(texts[0] ?? ""))) {
    return refuse(
      "subcommand_not_allowed",
      "git config only reads one setting here: user.name, user.email, core.autocrlf, core.eol, or a remote's or a branch's. Write its name out.",
    );
  }
  if (rule.operands === "none" || rule.operands === "names") return undefined;
  if (name === "cat-file" && !texts.every((text) => commitsOnly(text) === text)) {
    return refuse("secret_path", "an object id could be any file, even a secret one. Use git show REVISION:path.");
  }
  if (name === "diff" && texts.filter((text) => /^[^:]+:.*[^/]\.\w+$/.test(text)).length === 2) {
    return refuse("invalid_command", "git diff cannot leave secrets out in this form. Use git diff OLD NEW -- path.");
  }
  const traced = read.flatMap((arg) =>
    name === "log" && arg.kind === "option" && arg.name === "-L" ? [`L:${arg.value}`] : [],
  );
  if (traced.some((text) => text.includes(UNKNOWN))) {
    return refuse("option_not_allowed", "git log -L needs its lines and file written out, without variables.");
  }
  for (const text of [...texts, ...traced]) {
    if (text.split(/[:/]|\.\./).length > MAX_OPERAND_PARTS) {
      return refuse(
        "invalid_command",
        `${quoted(text)} has more than ${MAX_OPERAND_PARTS} parts. Name something shorter.`,
      );
    }
    const refusal = judgeOperand(text, context);
    if (refusal) return refusal;
  }
  return undefined;
}

/** Only decides whether commits that touch none of the paths are listed too. */
function looksLikePath(operand: string): boolean {
  return /^[^:]*(?:[^.]\.[a-z]{1,10}|\/)$/i.test(operand) || operand === ".";
}
