import type { Programs, Rule } from "../rule.js";

const INSTALLS = `install i in ins inst add a ci clean-install install-test it install-ci-test cit update up upgrade
  upgrade-interactive uninstall remove rm r un unlink link ln rebuild rb dedupe prune import fetch dlx create init
  global self-update setup patch patch-commit approve-builds plugin policies unplug runtime store cache`;
const PUBLISHES = `publish unpublish deprecate dist-tag tag owner access login logout adduser token whoami team org
  audit outdated view search ping star deploy version`;
const REFUSED_SUBCOMMANDS = { installs: INSTALLS, publishes: PUBLISHES, config: "config c set get env edit explore" };

const MANAGER_OPTIONS = {
  runsProgram: "--script-shell --shell --node-options --node-gyp --onload-script --use-node-version --shell-emulator",
  config: "--userconfig --globalconfig --registry --use-yarnrc --pnpmfile --global-pnpmfile",
};
const RELEASE_SCRIPT = { publishes: /^(?:deploy|publish)(?::|$)/ };
const REMOTE_CODE = { inlineCode: /(?:^|=)data:[\w/+;=-]*,/i };

const EXEC: Rule = {
  flags: "--no --no-install --offline --prefer-offline -q --quiet --workspaces -ws --bun",
  values: "-w --workspace --prefix",
  leadingOptions: { shellCode: "-c --call --shell-mode", installs: "-y --yes -p --package" },
  options: MANAGER_OPTIONS,
  operand: "program",
};
const RUN: Rule = { targets: RELEASE_SCRIPT, operand: "task" };

const NODE: Rule = {
  flags: "--test --check -c --watch --no-warnings --enable-source-maps --experimental-vm-modules --expose-gc",
  values: `-r --require --import --loader --experimental-loader -C --conditions --env-file --env-file-if-exists --run
    --test-reporter --test-reporter-destination --test-concurrency --test-timeout --test-shard --input-type --title
    --watch-path --redirect-warnings --disable-warning --unhandled-rejections --tsconfig --project -P`,
  options: { inlineCode: "-e --eval -p --print -pe -i --interactive", config: "--openssl-config" },
  words: REMOTE_CODE,
  operand: "script",
};

const RUNNER: Rule = { text: "-t -g", words: REMOTE_CODE };

export const JAVASCRIPT: Programs = {
  "node nodejs tsx ts-node vite-node babel-node jiti": NODE,
  npm: {
    abbreviates: true,
    flags: "-s --silent -q --quiet --workspaces -ws --if-present --no --all --json --offline --ignore-scripts",
    values: "-w --workspace --loglevel --depth",
    chdir: "--prefix -C",
    text: "-t",
    options: MANAGER_OPTIONS,
    leadingOptions: { installs: "-g --global --location" },
    subcommands: {
      "test t tst start": { text: "-g" },
      "run run-script": { text: "-g", targets: RELEASE_SCRIPT },
      "exec x": { ...EXEC, options: { shellCode: "--call", installs: "--package --yes" } },
      "ls list ll explain why query root prefix": {},
      pkg: { subcommands: { get: {} } },
      pack: {},
    },
    refusedSubcommands: REFUSED_SUBCOMMANDS,
  },
  "npx bunx": EXEC,
  pnpm: {
    flags: "-r --recursive -w --workspace-root -s --silent --if-present --parallel --stream --no-bail",
    values: "--reporter --loglevel --workspace-concurrency --resume-from",
    text: "-F --filter-prod -t -g",
    chdir: "-C --dir",
    options: MANAGER_OPTIONS,
    leadingOptions: { shellCode: "-c --shell-mode", installs: "-g --global --package" },
    words: { config: /^--config\./ },
    subcommands: {
      exec: { ...EXEC, values: "" },
      "run run-script": { ...RUN, operand: "any" },
      "ls list ll why": {},
      "recursive multi m": { ...RUN, refusedSubcommands: REFUSED_SUBCOMMANDS },
    },
    refusedSubcommands: REFUSED_SUBCOMMANDS,
    operand: "task",
  },
  "yarn yarnpkg": {
    flags: "-s --silent --offline",
    text: "-t -g",
    chdir: "--cwd",
    options: MANAGER_OPTIONS,
    subcommands: {
      run: RUN,
      // Yarn hands this operand to a shell.
      exec: { ...EXEC, words: { shellCode: /[;&|`]|\$\(/ } },
      workspace: { operand: "name" },
      workspaces: {
        subcommands: {
          "list info": {},
          run: RUN,
          foreach: {
            spelling: "clusters",
            flags: "-A --all -p --parallel -t --topological -R --recursive -v -i",
            text: "--include --from -j --jobs",
            subcommands: { run: RUN, exec: EXEC },
            refusedSubcommands: REFUSED_SUBCOMMANDS,
            operand: "task",
          },
        },
      },
    },
    refusedSubcommands: { ...REFUSED_SUBCOMMANDS, publishes: `${PUBLISHES} npm info` },
    operand: "task",
    bare: "installs",
  },
  bun: {
    flags: "--bun --silent --watch",
    values: "-r --preload --env-file",
    text: "-t -F",
    chdir: "--cwd",
    leadingOptions: { inlineCode: "-e --eval -p --print", installs: "-i --install" },
    words: REMOTE_CODE,
    subcommands: { "test build": {}, x: EXEC, run: { ...RUN, leadingOptions: { inlineCode: "-e --eval -p --print" } } },
    refusedSubcommands: { ...REFUSED_SUBCOMMANDS, inlineCode: "repl", shellCode: "exec", installs: `${INSTALLS} pm` },
    operand: "task",
  },
  deno: {
    values: "-c --config",
    options: { inlineCode: "--eval" },
    words: REMOTE_CODE,
    targets: { installs: /^(?:https?|npm|jsr):/ },
    subcommands: { "test lint fmt check bench doc info coverage run": {}, task: { targets: RELEASE_SCRIPT } },
    refusedSubcommands: {
      inlineCode: "eval repl",
      installs: "install add remove upgrade cache",
      publishes: "publish deploy",
    },
  },
  "vitest jest mocha ava tap uvu jasmine karma tape borp cucumber-js": RUNNER,
  "playwright cypress": {
    ...RUNNER,
    refusedSubcommands: { installs: "install install-deps" },
    operand: "any",
  },
  "c8 nyc": {
    values:
      "-r --reporter -o --reports-dir --report-dir --temp-directory --lines --branches --functions --statements --src",
    text: "-x -n --include",
    flags: "--all --check-coverage --100",
    subcommands: { "report check-coverage": {} },
    operand: "program",
  },
  "turbo nx lerna": {
    text: "-F --scope",
    refusedSubcommands: {
      installs: "add bootstrap migrate init",
      publishes: "publish version release deploy login link connect",
      runsProgram: "exec",
    },
    targets: RELEASE_SCRIPT,
    operand: "any",
  },
  "ng astro nuxt nuxi next expo storybook prisma hardhat changeset drizzle-kit": {
    refusedSubcommands: { installs: "add install update upgrade init", publishes: "deploy publish login" },
    operand: "any",
  },
  "tsup rollup": { options: { runsProgram: "--onSuccess" }, words: { runsProgram: /^--watch\.on/ } },
  [`tsc tsgo vue-tsc svelte-check svelte-kit tsd flow eslint biome oxlint oxfmt prettier dprint stylelint standard xo
    markdownlint markdownlint-cli2 cspell knip publint attw depcruise madge typedoc vite webpack esbuild swc babel
    parcel rspack rolldown tsdown unbuild sass postcss tailwindcss react-scripts vue-cli-service nest gulp grunt
    jscpd size-limit depcheck ts-prune type-coverage commitlint graphql-codegen api-extractor vitepress docusaurus`]: {
    text: "-t",
  },
};
