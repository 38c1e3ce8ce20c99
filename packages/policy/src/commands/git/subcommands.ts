import { byName } from "../../words.js";

/**
 * Git's options are allow-listed, because it accepts abbreviations and has many that write files or run programs.
 * `flags` may carry an attached value (`--stat=80`, `-M50`); `values` need one.
 */
export interface GitSubcommand {
  flags: string;
  values?: string;
  /** `revisions`: revisions and paths. `pattern`: a pattern first. `names`: never a path. `none`: refused. */
  operands: "revisions" | "pattern" | "names" | "none";
  /** Operands become a listing's filter, and so are allowed, only with one of these. */
  listsWith?: string;
  /** Put before the caller's options. */
  hardening?: string;
  /** Secret files are excluded by pathspec: always, or only with an option that shows files. */
  excludes?: "always" | "on-request";
  /** Walks history, where a pathspec would also drop commits. */
  walks?: true;
  /** Reads git's settings, which only a confined command is sure to see without their credentials. */
  readsSettings?: true;
}

/** Options that make `log` print names or contents of files, or search the contents. */
export const SHOWS_FILES = `-p -u --patch -U --unified --stat --numstat --shortstat --dirstat --summary --compact-summary
  --name-only --name-status --raw --patch-with-stat --patch-with-raw --word-diff --color-words --word-diff-regex -c --cc
  -m -W --function-context --check --binary -S -G`;

const DIFF_FLAGS = `-p -u --patch -s --no-patch -U --unified --stat --numstat --shortstat --dirstat --summary
  --compact-summary --name-only --name-status --raw --patch-with-stat --patch-with-raw --word-diff --color-words -c --cc -m
  -W --function-context --check --binary -z -w -b -a --text -R -M -C -B -D --find-renames --find-copies --no-renames
  --ignore-all-space --ignore-space-change --ignore-space-at-eol --ignore-blank-lines --ignore-cr-at-eol --minimal
  --patience --histogram --color --no-color --color-moved --no-prefix --relative --abbrev --full-index --exit-code --quiet
  --no-ext-diff --no-textconv --pickaxe-regex`;
const DIFF_VALUES =
  "-S -G -I --diff-filter --diff-algorithm --word-diff-regex --src-prefix --dst-prefix --stat-width --inter-hunk-context";

const WALK_FLAGS = `--oneline --pretty --format --graph --decorate --no-decorate --abbrev-commit --no-abbrev-commit --all
  --branches --tags --remotes --merges --no-merges --first-parent --reverse --topo-order --date-order --author-date-order
  --left-right --left-only --right-only --cherry --cherry-pick --cherry-mark --boundary --ancestry-path --full-history
  --simplify-by-decoration --parents --children --source --not --no-walk --relative-date --no-notes -i --regexp-ignore-case
  -E --extended-regexp -F --fixed-strings -P --perl-regexp --all-match --invert-grep --count --root --use-mailmap`;
const WALK_VALUES =
  "-n --max-count --skip --since --after --until --before --author --committer --grep --date --encoding";

const NO_DRIVERS = "--no-ext-diff --no-textconv";
const REF_FLAGS =
  "--color --no-color -i --ignore-case --column --no-column --contains --no-contains --merged --no-merged --points-at";
const REF_FILTERS = "-l --list --contains --no-contains --merged --no-merged --points-at";

const HISTORY: GitSubcommand = {
  flags: `${DIFF_FLAGS} ${WALK_FLAGS}`,
  values: `${DIFF_VALUES} ${WALK_VALUES}`,
  operands: "revisions",
  hardening: NO_DRIVERS,
  excludes: "always",
  walks: true,
};

const BLAME: GitSubcommand = {
  flags: `-w -s -e -l -t -f -n -p -b -c -M -C --porcelain --line-porcelain --show-email --show-name --show-number --root
    --abbrev --first-parent`,
  values: "-L --date --since --ignore-rev",
  operands: "revisions",
  hardening: "--no-textconv",
};

const REFLOG: GitSubcommand = { flags: WALK_FLAGS, values: WALK_VALUES, operands: "names" };

/** A key of two words is a subcommand of a subcommand. */
export const GIT_SUBCOMMANDS = new Map<string, GitSubcommand>(
  Object.entries({
    status: {
      flags: `-s --short -b --branch --porcelain --long -u --untracked-files --ignored -z --renames --no-renames --show-stash
        --ahead-behind --no-ahead-behind --no-column`,
      operands: "revisions",
      hardening: "--ignore-submodules=dirty",
      excludes: "always",
    },
    diff: {
      flags: `${DIFF_FLAGS} --cached --staged --merge-base --ours --theirs --base`,
      values: DIFF_VALUES,
      operands: "revisions",
      hardening: `${NO_DRIVERS} --ignore-submodules=dirty`,
      excludes: "always",
    },
    "diff-tree": {
      flags: `${DIFF_FLAGS} -r -t --root --no-commit-id --pretty --format`,
      values: DIFF_VALUES,
      operands: "revisions",
      hardening: NO_DRIVERS,
      excludes: "always",
    },
    log: { ...HISTORY, flags: `${HISTORY.flags} --follow`, values: `${HISTORY.values} -L`, excludes: "on-request" },
    show: HISTORY,
    whatchanged: HISTORY,
    shortlog: {
      flags: `${WALK_FLAGS} -s -n -e --summary --numbered --email`,
      values: WALK_VALUES.replace("-n ", ""),
      operands: "revisions",
    },
    "rev-list": { flags: WALK_FLAGS, values: WALK_VALUES, operands: "revisions" },
    blame: BLAME,
    annotate: BLAME,
    grep: {
      flags: `-n --line-number -i --ignore-case -w --word-regexp -v --invert-match -l --files-with-matches --name-only -L
        --files-without-match -c --count -h -H -I -a --text -E --extended-regexp -F --fixed-strings -P --perl-regexp -G
        --basic-regexp -o --only-matching -q --quiet -p --show-function -W --function-context -r --recursive -z --null
        --cached --untracked --column --full-name --heading --break --color --no-color --and --or --not --all-match`,
      values: "-e -A -B -C -m --after-context --before-context --context --max-count --max-depth",
      operands: "pattern",
      hardening: "--no-textconv",
      excludes: "always",
    },
    "ls-files": {
      flags: `-c --cached -m --modified -d --deleted -o --others -i --ignored -s --stage -u --unmerged -t -v -z --eol
        --exclude-standard --directory --no-empty-directory --full-name --error-unmatch --deduplicate --abbrev`,
      values: "-x --exclude --format",
      operands: "revisions",
      excludes: "always",
    },
    "ls-tree": {
      flags: "-r -d -t -l -z --long --name-only --name-status --full-name --full-tree --abbrev",
      operands: "revisions",
    },
    "cat-file": { flags: "-p -t -s -e", operands: "revisions" },
    "rev-parse": {
      flags: `--verify -q --quiet --short --abbrev-ref --symbolic --symbolic-full-name --show-toplevel --show-prefix --show-cdup
        --git-dir --git-common-dir --is-inside-work-tree --is-bare-repository --is-shallow-repository --all --branches --tags`,
      operands: "names",
    },
    "merge-base": { flags: "-a --all --is-ancestor --fork-point --octopus --independent", operands: "names" },
    describe: {
      flags: "--tags --all --always --long --abbrev --contains --exact-match --first-parent --dirty",
      values: "--match --exclude",
      operands: "names",
    },
    "name-rev": { flags: "--name-only --tags --always", operands: "names" },
    cherry: { flags: "-v --abbrev", operands: "names" },
    "show-ref": { flags: "--heads --tags --head --verify -d -s --hash --abbrev -q", operands: "names" },
    "for-each-ref": { flags: REF_FLAGS, values: "--format --sort --count", operands: "names" },
    "check-ignore": { flags: "-v --verbose -q --quiet -n --non-matching --no-index", operands: "names" },
    "check-attr": { flags: "-a --all --cached", operands: "names" },
    "count-objects": { flags: "-v -H", operands: "none" },
    branch: {
      flags: `${REF_FLAGS} -a --all -r --remotes -v --verbose -l --list --show-current --abbrev --no-abbrev`,
      values: "--format --sort",
      operands: "none",
      listsWith: REF_FILTERS,
    },
    tag: { flags: `${REF_FLAGS} -l --list -n`, values: "--format --sort", operands: "none", listsWith: REF_FILTERS },
    "stash list": { ...REFLOG, operands: "none" },
    "worktree list": { flags: "--porcelain -v", operands: "none" },
    "reflog show": REFLOG,
    remote: { flags: "-v --verbose", operands: "none", readsSettings: true },
    "remote get-url": { flags: "--push --all", operands: "names", readsSettings: true },
    config: { flags: "--get --get-all --local --bool", operands: "names", readsSettings: true },
    version: { flags: "", operands: "none" },
  } satisfies Record<string, GitSubcommand>),
);

/** What `git config` may be asked. None holds a credential, and a mirror's git has them too. */
export const PLAIN_SETTING =
  /^(?:user\.(?:name|email)|core\.(?:autocrlf|eol|filemode|ignorecase|symlinks)|remote\.[\w./-]+\.(?:url|fetch)|branch\.[\w./-]+\.(?:remote|merge))$/i;

/** Settings through which a repository's own configuration could run a program or widen what is shown. */
export const SAFE_SETTINGS = `core.fsmonitor=false core.hooksPath=/dev/null core.quotePath=false safe.bareRepository=explicit
  protocol.allow=never log.showSignature=false gpg.program=false gpg.ssh.program=false gpg.x509.program=false
  log.follow=false log.diffMerges=separate diff.submodule=short submodule.recurse=false status.submoduleSummary=false
  grep.fallbackToNoIndex=false color.ui=never`;

/** With a shell, most reasons to write to git have another way. */
export const INSTEAD_OF_WRITING = byName({
  "add commit push": "Leave your changes in the working tree: they are reported without it",
  "checkout restore reset revert": "To put a file back, run git show HEAD:path > path",
  stash: "To try the old code, copy the file to $TMPDIR, run git show HEAD:path > path, and copy it back afterwards",
  "apply am": "Use patch -p1, or Edit",
  "mv rm clean": "Use mv or rm",
});
