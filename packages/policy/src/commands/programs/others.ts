import type { Programs } from "../rule.js";

const RAKE_TASKS = { installs: /^(?:install|gems:install)(?::|$)/, publishes: /^(?:release|deploy|publish)(?::|$)/ };

export const OTHERS: Programs = {
  ruby: {
    spelling: "clusters",
    flags: "-w -c -v",
    values: "-I -r -E",
    chdir: "-C",
    options: { inlineCode: "-e", runsProgram: "-S" },
    operand: "script",
  },
  "bundle bundler": {
    subcommands: { exec: { operand: "program" }, "check list show info version platform": {} },
    refusedSubcommands: { installs: "install update add remove lock cache", config: "config" },
    bare: "installs",
  },
  gem: {
    subcommands: { "list contents which build": {} },
    refusedSubcommands: { installs: "install update uninstall", publishes: "push yank" },
  },
  rake: {
    abbreviates: true,
    options: { inlineCode: "-e -E -p --execute --execute-print --execute-continue" },
    targets: RAKE_TASKS,
  },
  rails: {
    text: "-n",
    refusedSubcommands: {
      inlineCode: "runner r console c dbconsole db",
      installs: "new",
      unfiltered: "credentials:show credentials:edit secrets:show encrypted:show",
    },
    operand: "any",
  },
  "rspec rubocop standardrb cucumber brakeman srb steep": { text: "-e -t" },

  php: {
    spelling: "clusters",
    flags: "-l -n -v",
    values: "-d --define -f",
    options: {
      inlineCode: "-r --run -B -R -E -a --process-begin --process-code --process-end",
      publishes: "-S",
      config: "-z",
    },
    words: { config: /^(?:auto_(?:pre|ap)pend_file|(?:zend_)?extension|sendmail_path|allow_url_include)\s*=/ },
    subcommands: { artisan: { refusedSubcommands: { inlineCode: "tinker" }, operand: "any" } },
    refusedSubcommands: { installs: "composer.phar" },
    operand: "script",
  },
  composer: {
    chdir: "-d --working-dir",
    subcommands: {
      "run run-script test tests lint check analyse analyze format fix cs cs-fix phpstan phpunit validate show dump-autoload":
        {},
      exec: { operand: "program" },
    },
    refusedSubcommands: { installs: "install i update u require remove global create-project self-update" },
  },
  "phpunit pest paratest phpstan psalm phpcs phpcbf php-cs-fixer pint rector behat": {},

  perl: {
    spelling: "clusters",
    flags: "-w -c -T",
    values: "-I",
    text: "-m",
    options: { inlineCode: "-e -E -M -i -d", runsProgram: "-S" },
    operand: "script",
  },
  prove: { spelling: "clusters", values: "-I -j", options: { runsProgram: "-e --exec" } },
  "lua luajit rscript julia elixir": { options: { inlineCode: "-e -E --eval --print" }, operand: "script" },
  mix: {
    options: { inlineCode: "-e --eval" },
    subcommands: { "test compile format credo dialyzer run xref coveralls": {} },
  },
  "dart flutter": { subcommands: { "test analyze format fix run build compile": {} } },
  "gleam crystal forge": { subcommands: { "test spec build check format fmt": {} } },
  "cabal stack dune rebar3": {
    options: { runsProgram: "--exec --test-wrapper --with-compiler" },
    subcommands: { "build test runtest run bench fmt compile eunit ct dialyzer": {} },
  },
  "just task": {
    options: { shellCode: "-c --command", runsProgram: "--shell --shell-arg --chooser" },
    targets: { installs: /^install$/, publishes: /^(?:deploy|publish)$/ },
  },
  "terraform tofu": { subcommands: { "fmt validate version": {} } },
  buf: { subcommands: { "lint format build generate breaking": {} } },
  protoc: { options: { runsProgram: "--plugin" } },
  "shellcheck shfmt bats hadolint actionlint busted luacheck stylua hlint tflint": {},

  rg: {
    optIn: true,
    spelling: "clusters",
    text: "-e --regexp -g --glob -t --type -T -r -A -B -C -m",
    patternOptions: "-e --regexp -f --files",
    values: "-f",
    options: { runsProgram: "--pre --hostname-bin -z --search-zip" },
  },
  "fd fdfind": {
    optIn: true,
    spelling: "clusters",
    text: "-e -t -E",
    patternOptions: "",
    options: { runsProgram: "-x -X --exec --exec-batch" },
  },
  sort: { optIn: true, abbreviates: true, values: "-o", options: { runsProgram: "--compress-program" } },
  tar: {
    optIn: true,
    abbreviates: true,
    spelling: "clusters",
    values: "-f -C",
    flags: "--checkpoint",
    options: {
      runsProgram: "-I -F --to-command --use-compress-program --checkpoint-action --rsh-command --info-script",
    },
  },
};
