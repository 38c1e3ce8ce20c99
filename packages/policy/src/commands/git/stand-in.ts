import type { PathPolicy } from "../../paths/policy.js";
import { shellQuote } from "../quote.js";
import { asExclusion, excludedGlobs } from "./exclusions.js";
import type { GitPlan } from "./plan.js";

/** Holds the stand-in's text, so that nested shells have it too. */
export const STAND_IN_VARIABLE = "UNDERSTUDY_GIT";
/** Starts each word that the plan has already judged. Any other word came from a variable, a glob or `xargs`. */
export const JUDGED = "judged:";
/** With more secret files than this, the globs are the shorter list. */
const MAX_NAMED_SECRETS = 100;

/** The words that take the place of `git`. Unlike a shell function, they also work behind `xargs` or `timeout`. */
export function standInCall({ takesRevisions, excluded, rerooted, listing = [] }: GitPlan): string[] {
  const steps = [takesRevisions && "revisions", excluded.length > 0 && "exclude", rerooted && "rerooted"];
  const start = ["sh", "-c", `eval "\${${STAND_IN_VARIABLE}:?}"`, "git"];
  return [...start, `,${steps.filter(Boolean).join(",")},`, listing.map(shellQuote).join(" ")];
}

/** A POSIX script that finishes git's plan at run time, and then starts git. */
export function standInScript(paths: PathPolicy): string {
  const globs = excludedGlobs(paths, false);
  const tails = excludedGlobs(paths, true).filter((glob) => !globs.includes(glob));
  return `
steps=$1 listing=$2; shift 2
refuse() { printf 'Refused: git was given %s\\n' "$1" >&2; exit 1; }
is_secret() { case /$1/ in ${globs.map(asCasePattern).join("|") || "''"}) return 0 ;; esac; return 1; }
while [ "$1" = ${JUDGED}-C ]; do cd -- "\${2#${JUDGED}}" || exit; shift 2; done
command -v tr >/dev/null && command -v grep >/dev/null || refuse "a PATH without tr and grep. Leave PATH as it is."
unset GIT_LITERAL_PATHSPECS GIT_NOGLOB_PATHSPECS GIT_GLOB_PATHSPECS
${READ_WORDS}
${JUDGE_OPERANDS}
${SWITCH_OFF_FILTERS}
case $steps in *,exclude,*) ;; *) exec git "$@" ;; esac
${excludeByName(globs)}
case $steps in *,rerooted,*) set -- "$@" ${exclusions(tails)} ;; esac
exec git "$@" ${exclusions(globs)}
`;
}

/** Takes the marks off, and gathers the files and objects that the unjudged words could name, one on each line. */
const READ_WORDS = `count=0 args= objects= files= dashes=
for word do
  count=$((count + 1))
  args="$args \\"\\\${$count#${JUDGED}}\\""
  case $word in
    ${JUDGED}--) dashes=1; continue ;;
    ${JUDGED}*) continue ;;
    -*) refuse "the option $word at run time. Write options out in the command." ;;
    *:*..* | *..*:*) refuse "$word at run time. Write such a range or path out in the command." ;;
    *:*) steps=$steps,rerooted, ;;
  esac
  file=\${word#*:}
  files="$files\${file#./}
"
  word=\${word%%:*}; word=\${word#^}
  [ -n "$dashes" ] || objects="$objects\${word%%..*}
\${word##*..}
"
done
eval "set -- $args"
case $steps in *,revisions,*) ;; *) files= objects= ;; esac`;

const JUDGE_OPERANDS = `if [ -n "$files" ]; then
  folder=$(git rev-parse --show-prefix 2>/dev/null | LC_ALL=C tr A-Z a-z)
  printf %s "$files" | LC_ALL=C tr A-Z: a-z/ | while IFS= read -r file; do
    ! is_secret "$folder$file" || refuse "$file, which may hold secrets. Work without it."
  done || exit
fi
if [ -n "$objects" ] && printf %s "$objects" | git cat-file --batch-check='%(objecttype)' 2>/dev/null |
  grep -Eq '^(blob|tree|.* ambiguous)$'; then
  refuse "an object id that could be any file, even a secret one. Use REVISION:path."
fi`;

const SWITCH_OFF_FILTERS = `count=0
while IFS= read -r key; do
  [ -z "$key" ] || for step in clean smudge process required; do
    export "GIT_CONFIG_KEY_$count=\${key%.*}.$step" "GIT_CONFIG_VALUE_$count="
    count=$((count + 1))
  done
done <<END || exit
$(git config --name-only --get-regexp '^filter\\.' 2>/dev/null)
END
export GIT_CONFIG_COUNT=$count`;

/**
 * Git matches every exclusion against every path, which takes seconds in a large repository. So where the plan can
 * list all that the command reaches, only the secret files in that listing are excluded. A failure reads as `//`.
 */
function excludeByName(globs: readonly string[]): string {
  const needles = [...new Set(globs.map(longestLiteral)), "//"].map((text) => `-e ${shellQuote(text)}`).join(" ");
  return `if [ -n "$listing" ] && [ -z "$files" ]; then
  secrets=$(
    export LC_ALL=C
    { eval "git -c core.fsmonitor=false $listing" 2>/dev/null || printf '\\0//'; } | tr 'A-Z\\000\\n' 'a-z\\n\\001' |
      { grep -aF ${needles}; [ $? -le 1 ] || echo //; } | while IFS= read -r file; do
        if [ "$file" = // ] || is_secret "$file"; then printf '%s\\n' "$file"; fi
      done
  )
  count=0
  while IFS= read -r file && [ $count -le ${MAX_NAMED_SECRETS} ]; do
    count=$((count + 1))
    case $file in // | *[![:print:]]*) count=${MAX_NAMED_SECRETS + 1} ;; esac
  done <<END || exit
$secrets
END
  if [ $count -le ${MAX_NAMED_SECRETS} ]; then
    while IFS= read -r file; do [ -z "$file" ] || set -- "$@" ":(exclude,top,literal,icase)$file"; done <<END || exit
$secrets
END
    exec git "$@"
  fi
fi`;
}

const exclusions = (globs: readonly string[]): string => globs.map((glob) => shellQuote(asExclusion(glob))).join(" ");

/** Text that every path which matches the glob must hold. */
function longestLiteral(glob: string): string {
  const runs = glob.replace(/\[.*\]/s, "*").split(/[^\w.-]/);
  return runs.reduce((longest, run) => (run.length > longest.length ? run : longest));
}

/** In a `case` pattern `*` also matches `/`, so this matches no less than the glob does. */
function asCasePattern(glob: string): string {
  const escaped = glob.replace(/\\.|[^\w./*?[\]!-]/gsu, (text) =>
    text.length > 1 && text[0] === "\\" ? text : `\\${text}`,
  );
  return `${escaped
    .replace(/^\*\*/, "*")
    .replace(/\/\*\*$/, "")
    .replace(/\*\*\/?/g, "*")}/*`;
}
