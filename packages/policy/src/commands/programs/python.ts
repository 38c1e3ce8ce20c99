import type { Programs, Reason, Rule } from "../rule.js";

const INSTALLS = "install add remove sync lock update upgrade uninstall self tool python venv env init new cache shell";
const PIP: Rule = {
  options: { publishes: "-o --outdated -u --uptodate", runsProgram: "--python" },
  subcommands: { "list show freeze check tree": {} },
  refusedSubcommands: { installs: "install uninstall download wheel sync compile" },
};

const RUN: Rule = {
  flags: "--frozen --locked --offline --no-sync --no-dev --dev --all-extras --all-groups --all-packages --active -q",
  values: "--extra --group --only-group --no-group --package --env-file",
  text: "-p --python",
  module: "-m --module",
  leadingOptions: {
    installs: "--with -w --with-editable --with-requirements -U --upgrade --index --index-url --extra-index-url",
  },
  words: { installs: /^https?:\/\/.*\.py$/ },
  operand: "program",
  scripts: /\.py$|^(?:\w+:)?(?:tests?|lint|check|typecheck|types|fmt|format|cov|build)(?:[-:_][\w-]+)?$/,
};

export const PYTHON: Programs = {
  "python py pypy": {
    spelling: "clusters",
    flags: "-B -u -O -I -E -s -S -q -v -b -P -3",
    text: "-W -X --check-hash-based-pycs",
    module: "-m",
    options: { inlineCode: "-c -i" },
    subcommands: {
      "setup.py ./setup.py": {
        targets: { installs: /^(?:install|develop|easy_install)$/, publishes: /^(?:upload|register)/ },
      },
      "manage.py ./manage.py": {
        text: "-k",
        refusedSubcommands: { inlineCode: "shell dbshell shell_plus" },
        operand: "any",
      },
    },
    operand: "script",
  },
  "pytest py.test": {
    values: "-c -p --rootdir",
    text: "-k -m -W --deselect --ignore",
    options: { publishes: "--pastebin", runsProgram: "--tx --pdbcls" },
  },
  pip: PIP,
  uv: {
    flags: "--offline -q --quiet --no-cache",
    values: "--project",
    chdir: "--directory",
    options: { config: "--config-file" },
    subcommands: { run: RUN, pip: PIP, "tree build format": {} },
    refusedSubcommands: { installs: INSTALLS, publishes: "publish" },
  },
  "poetry pdm pipenv hatch rye pixi": {
    chdir: "-C --directory",
    subcommands: { run: RUN, "check show list graph build test fmt lint": {} },
    refusedSubcommands: { installs: INSTALLS, publishes: "publish", config: "config" },
  },
  "coverage cprofile": {
    values: "-o -s --source --rcfile --data-file",
    module: "-m",
    subcommands: { run: { operand: "script" }, "report html xml json lcov combine erase": { flags: "-m" } },
    operand: "script",
  },
  "tox nox": {
    text: "-e -s -k",
    options: { config: "-x --override" },
    targets: { runsProgram: /^(?:exec|e)$/ },
  },
  pylint: { abbreviates: true, flags: "--init", options: { inlineCode: "--init-hook --evaluation" } },
  mypy: { options: { installs: "--install-types", runsProgram: "--python-executable" } },
  "django-admin flask": { refusedSubcommands: { inlineCode: "shell dbshell" }, operand: "any" },
  "pre-commit": { subcommands: { "run validate-config": {} } },
  mkdocs: { subcommands: { build: {} } },
  [`ruff black isort flake8 pyflakes pycodestyle pydocstyle pyright basedpyright pyrefly ty bandit yapf autopep8 vulture
    codespell nose2 nosetests behave sphinx-build yamllint sqlfluff alembic ansible-lint deptry lint-imports`]: {
    text: "-k",
  },
};

/** Any other module is taken to be a test runner or the project's own. */
export const REFUSED_MODULES: Partial<Record<Reason, string>> = {
  installs: "ensurepip venv virtualenv installer piptools",
  publishes: "http urllib smtplib smtpd ftplib telnetlib poplib imaplib xmlrpc webbrowser simplehttpserver pydoc",
  inlineCode: "timeit code pdb asyncio ipython sqlite3 pickle idlelib",
  runsProgram: "runpy trace profile pty",
  unfiltered: "zipfile tarfile gzip zipapp fileinput tokenize",
};

export const MODULE_ALIASES = new Map([
  ["django", "django-admin"],
  ["pre_commit", "pre-commit"],
]);
