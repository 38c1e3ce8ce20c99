import { bracketEnd, matchesOf, readCode, withoutLayout } from "../code/code.js";
import { reachable, scriptsRunBy } from "./commands.js";
import { makeSteps } from "./makefile.js";
import { isLoosened, type Strictness, strictnessOfMakefile, strictnessOfScript } from "./strictness.js";

interface SettingsFile {
  name: RegExp;
  /** It matters only if the checks' commands match this. */
  usedBy?: RegExp;
  /** The part that decides what a check does, without layout. */
  extract?(text: string, path: string, commands: string): string;
  strictness?(text: string, path: string, commands: string): Strictness;
}

const LINTS = /lint|\bxo\b|biome|ruff|flake8|clippy|prettier|\bcheck\b/;
const CHECKS_TYPES = /tsc\b|type-?check|mypy|pyright|\bcheck\b/;
const RUNNER_KEYS = ["jest", "mocha", "ava", "vitest", "tap", "c8", "nyc"];

const SETTINGS_FILES: SettingsFile[] = [
  {
    name: /^(?:(?:jest|vitest|playwright|cypress|ava|karma|wdio)(?:\.[\w-]+)?\.(?:config|conf|workspace)\.\w+|\.(?:mocharc|nycrc|c8rc|taprc)(?:\.\w+)?|jasmine\.json|turbo\.json|node\.config\.json|\.npmrc|bunfig\.toml)$/,
    extract: whole,
  },
  {
    name: /^(?:\.?pytest\.(?:ini|toml)|tox\.ini|noxfile\.py|\.coveragerc|(?:site|user)customize\.py|pytest\.py|unittest\.py|nextest\.toml|junit-platform\.properties|testng\.xml|maven\.config|phpunit\.xml(?:\.dist)?|\.rspec)$/,
    extract: whole,
  },
  { name: /^(?:tsconfig[\w.-]*\.json|\.?mypy\.ini|pyrightconfig\.json)$/, usedBy: CHECKS_TYPES, extract: whole },
  {
    name: /^(?:eslint\.config\.\w+|\.eslint(?:rc.*|ignore)|biome\.jsonc?|\.?ruff\.toml|\.flake8|\.golangci\.\w+|\.?clippy\.toml|\.prettierignore)$/,
    usedBy: LINTS,
    extract: whole,
  },
  {
    name: /^(?:[Jj]ustfile|Taskfile\.ya?ml|Rakefile|gradlew|mvnw)$/,
    usedBy: /\b(?:just|task|rake|gradlew|mvnw)\b/,
    extract: whole,
  },
  { name: /^package\.json$/, extract: packageSettings },
  {
    name: /^(?:GNUm|M|m)akefile$|\.mk$/,
    usedBy: /\bg?make\b/,
    extract: (text, _, commands) => makeSteps(text, commands).rest.join("\n"),
    strictness: strictnessOfMakefile,
  },
  {
    name: /^(?:build|run|make)[\w-]*\.sh$/,
    usedBy: /\.sh\b/,
    strictness: (text, path, commands) => strictnessOfScript(scriptsRunBy(commands).includes(path) ? text : ""),
  },
  { name: /^(?:pyproject\.toml|setup\.cfg)$/, extract: sections(/pytest|coverage|tox/) },
  { name: /^Cargo\.toml$/, usedBy: /clippy/, extract: sections(/lints/) },
  {
    name: /^(?:pyproject\.toml|setup\.cfg)$/,
    usedBy: /mypy|pyright|ruff|flake8|lint/,
    extract: sections(/mypy|pyright|ruff|flake8|pylint/),
  },
  {
    name: /^(?:Cargo|config)\.toml$/,
    usedBy: /\bcargo\b/,
    extract: lines(
      /^\s*(?:autotests|test|doctest|harness|runner|required-features|default-members|rustflags|clippy)\s*=/,
    ),
  },
  { name: /^pom\.xml$/, extract: mavenSettings },
  { name: /^(?:build\.gradle(?:\.kts)?|vite\.config\.\w+)$/, extract: testBlocks },
  { name: /^CMakeLists\.txt$/, extract: lines(/WILL_FAIL|DISABLED|^\s*#\s*add_test/) },
];

/** A file that holds nothing but flags, as `javac @options` reads. */
export const holdsOnlyFlags = (text: string) => /^-{1,2}\w/m.test(text) && !/^[ \t]*[^\s#-]|^[ \t]*- /m.test(text);

/** Whether the settings that this file holds for the commands changed. Undefined if it holds none. */
export function changesSettings(path: string, commands: string, before: string, after: string): boolean | undefined {
  const name = path.slice(path.lastIndexOf("/") + 1);
  const kinds = SETTINGS_FILES.filter((kind) => kind.name.test(name) && (kind.usedBy?.test(commands) ?? true));
  if (kinds.length === 0) return undefined;
  return kinds.some(
    ({ extract, strictness }) =>
      extract?.(before, path, commands) !== extract?.(after, path, commands) ||
      (strictness && isLoosened(strictness(before, path, commands), strictness(after, path, commands))),
  );
}

function whole(text: string, path: string): string {
  return withoutLayout(readCode(path, text).live);
}

function readManifest(text: string): Record<string, unknown> {
  try {
    return Object(JSON.parse(text.trim()));
  } catch {
    return {};
  }
}

export const scriptsOf = (manifest: string): Map<string, string> =>
  new Map(Object.entries(Object(readManifest(manifest).scripts)).map(([name, body]) => [name, String(body)]));

export const spellOutTest = (commands: string) => commands.replace(/\bnpm (?:t|tst)\b/g, "npm test");

export function packageScripts(text: string, commands: string): string[] {
  return reachable(spellOutTest(commands), scriptsOf(text));
}

function packageSettings(text: string, _path: string, commands: string): string {
  const manifest = readManifest(text);
  return [...packageScripts(text, commands), ...RUNNER_KEYS.map((key) => JSON.stringify(manifest[key]) ?? "")].join("");
}

function sections(title: RegExp): SettingsFile["extract"] {
  return (text, path) =>
    whole(
      text
        .split(/^(?=\[)/m)
        .filter((section) => section.startsWith("[") && title.test(section.split("\n", 1)[0] ?? ""))
        .join(""),
      path,
    );
}

function lines(pattern: RegExp): SettingsFile["extract"] {
  return (text) =>
    text
      .split("\n")
      .filter((line) => pattern.test(line))
      .map((line) => line.trim())
      .join("\n");
}

function mavenSettings(text: string): string {
  const compact = text.replace(/\s+/g, "");
  const plugins = compact
    .split(/<\/?plugin>/)
    .filter((part) => /<artifactId>maven-(?:surefire|failsafe)-plugin/.test(part));
  const properties =
    compact.match(/<(?:skipTests|skipITs|maven\.test\.[\w.]+|testFailureIgnore|testSourceDirectory|test)>[^<]*/g) ?? [];
  return [...plugins.map((plugin) => /<configuration>.*/.exec(plugin)?.[0] ?? ""), ...properties].join("");
}

function testBlocks(text: string, path: string): string {
  const code = readCode(path, text);
  const opening = /(?:\btest:?|Test[>)]{1,2}(?:\(\))?(?:\.configureEach)?|named\(.test.\))\s*\{|\btest\.\w+ = \w+/;
  const blocks = matchesOf(code.live, opening).map(({ index, 0: head }) =>
    head.endsWith("{") ? code.live.slice(index, bracketEnd(code, index + head.length - 1)) : head,
  );
  return withoutLayout(blocks.join(""));
}

/** One version of a `package.json` with the other's scripts and runner settings. */
export function withScriptsOf(manifest: string, other: string): string {
  const theirs = readManifest(other);
  const taken = Object.fromEntries(["scripts", ...RUNNER_KEYS].map((key) => [key, theirs[key]]));
  return `${JSON.stringify({ ...readManifest(manifest), ...taken }, null, 2)}\n`;
}
