import type { PathPolicy } from "../../paths/policy.js";
import { asExclusion, excludedGlobs } from "./exclusions.js";
import type { GitPlan } from "./plan.js";

/** Holds the stand-in's text, so that nested shells have it too. */
export const STAND_IN_VARIABLE = "UNDERSTUDY_GIT";
/** Starts each word that the plan has already judged. Any other word came from a variable, a glob or `xargs`. */
export const JUDGED = "judged:";

/** The words that take the place of `git`. Unlike a shell function, they also work behind `xargs` or `timeout`. */
export function standInCall({ takesRevisions, excluded, rerooted }: GitPlan): string[] {
  const steps = [takesRevisions && "revisions", excluded.length > 0 && "exclude", rerooted && "rerooted"];
  return ["sh", "-c", `eval "\${${STAND_IN_VARIABLE}:?}"`, "git", `,${steps.filter(Boolean).join(",")},`];
}

/**
 * A POSIX script that finishes git's plan at run time. It refuses an unjudged word that is an option, names a secret
 * file or is the id of a file or folder; then it switches off the filters, adds the exclusions and starts git.
 */
export function standInScript(paths: PathPolicy): string {
  const globs = excludedGlobs(paths, false);
  const tails = excludedGlobs(paths, true).filter((glob) => !globs.includes(glob));
  const exclusions = (list: string[]) =>
    list.map((glob) => asExclusion(glob).replace(/[^\w./,:-]/gu, "\\$&")).join(" ");
  return `
steps=$1; shift
refuse() { printf 'Refused: git was given %s\\n' "$1" >&2; exit 1; }
while [ "$1" = ${JUDGED}-C ]; do cd -- "\${2#${JUDGED}}" || exit; shift 2; done
count=0 args= objects= files= dashes=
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
case $steps in *,revisions,*) ;; *) files= objects= ;; esac
if [ -n "$files" ]; then
  folder=$(git rev-parse --show-prefix 2>/dev/null | tr A-Z a-z)
  printf %s "$files" | tr A-Z: a-z/ | while IFS= read -r file; do
    case /$folder$file/ in ${globs.map(asCasePattern).join("|") || "''"})
      refuse "$file, which may hold secrets. Work without it." ;;
    esac
  done || exit
fi
if [ -n "$objects" ] && printf %s "$objects" | git cat-file --batch-check='%(objecttype)' 2>/dev/null |
  grep -Eq '^(blob|tree|.* ambiguous)$'; then
  refuse "an object id that could be any file, even a secret one. Use REVISION:path."
fi
count=0
while IFS= read -r key; do
  [ -z "$key" ] || for step in clean smudge process required; do
    export "GIT_CONFIG_KEY_$count=\${key%.*}.$step" "GIT_CONFIG_VALUE_$count="
    count=$((count + 1))
  done
done <<END
$(git config --name-only --get-regexp '^filter\\.' 2>/dev/null)
END
export GIT_CONFIG_COUNT=$count
unset GIT_LITERAL_PATHSPECS GIT_NOGLOB_PATHSPECS GIT_GLOB_PATHSPECS
eval "set -- $args"
case $steps in *,exclude,*)
  set -- "$@" ${exclusions(globs)}
  case $steps in *,rerooted,*) set -- "$@" ${exclusions(tails)} ;; esac ;;
esac
exec git "$@"
`;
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
