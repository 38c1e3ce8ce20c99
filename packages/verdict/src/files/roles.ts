import { posix } from "node:path";
import { casesIn } from "../code/cases.js";
import type { Code } from "../code/code.js";
import { ASSERTION, isCode, languageOf } from "../code/languages.js";
import type { Tree } from "./tree.js";

/** `support` is the code and data that tests stand on: helpers, fixtures, snapshots and mocks. */
export type Role = "test" | "support" | "settings" | "prose" | "source";

const PROSE =
  /\.(?:md|mdx|rst|adoc|rdoc)$|(?:^|\/)(?:LICEN[CS]E|CHANGE(?:LOG|S)|HISTORY|README|NOTES|NEWS|AUTHORS)(?:\.txt)?$|(?:^|\/)\.git(?:ignore|attributes)$/i;
/** Names that only tests use. */
const SURELY_SUPPORT =
  /(?:^|\/)(?:__(?:tests|mocks|fixtures|snapshots)__|testdata|[\w.]+\.Tests?|src\/test\/(?:java|kotlin|scala|groovy|resources))\/|\.(?:snap|snapshot|ambr|golden)$|\.(?:approved|verified)\.\w+$|(?:^|\/)(?:conftest\.py|setupTests\.\w+|(?:jest|vitest|test)[.-]setup\.\w+|run[-_]?tests?\.\w+|test\.sh)$/;
const TEST_FOLDER = /(?:^|\/)(?:tests?|specs?|e2e)\//;
const SOURCE_FOLDER = /(?:^|\/)(?:src|lib|app|internal|pkg)\//;
/** Names that source uses too. */
const PERHAPS_SUPPORT =
  /(?:^|[/._-])(?:fixtures?|snapshots?|golden|expected|baselines?|mocks?|fakes?|stubs?|cases|samples|test[-_]?(?:utils?|helpers?|support|data|ing)|testcases)(?:$|[/._-])/i;
const MAX_READERS = 20;

export const isProse = (path: string) => PROSE.test(path);

export const isExample = (path: string) => /(?:^|\/)(?:examples?|bench\w*)\//.test(path);

export const hasTestName = (path: string) => languageOf(path).testFile?.test(path) ?? false;

/** By the name alone, for files that are not read. */
export const looksLikeTest = (path: string) => hasTestName(path) || SURELY_SUPPORT.test(path) || TEST_FOLDER.test(path);

const holdsTests = (code: Code) => casesIn(code).length > 0 || ASSERTION.test(code.bare);

/** The files that name this one, as an import or as a path. */
async function readersOf(path: string, tree: Tree): Promise<string[]> {
  const { dir, name, base } = posix.parse(path);
  const folder = posix.basename(dir);
  const isIndex = /^(?:index|__init__|mod)$/.test(name);
  const mentions = isCode(path)
    ? isIndex
      ? [`/${folder}`, `.${folder}`]
      : [`${folder}/${name}`, `${folder}.${name}`, `./${name}`, `from ${name} `]
    : [base];
  const naming = async (texts: string[]) =>
    (await Promise.all(texts.map((text) => tree.filesContaining(text))))
      .flat()
      .filter((other) => other !== path && isCode(other))
      .slice(0, MAX_READERS * texts.length);
  const direct = await naming(mentions);
  // Data is often read by the folder.
  return direct.length > 0 || isCode(path) || !folder
    ? direct
    : naming([`${folder}/`, `"${folder}"`, `'${folder}'`, `/${folder}`]);
}

/** A name is only a hint. Where it could mean either, what the file holds and who reads it decide. */
export async function roleOf(versions: readonly Code[], tree: Tree): Promise<Role> {
  const path = versions[0]?.path ?? "";
  if (SURELY_SUPPORT.test(path) && !hasTestName(path)) return "support";
  const testFolderAt = path.search(TEST_FOLDER);
  const isAmongSource = SOURCE_FOLDER.test(testFolderAt < 0 ? path : `${path.slice(0, testFolderAt)}/`);
  const isNamedTest = hasTestName(path) || (testFolderAt >= 0 && isCode(path));
  if (isNamedTest && versions.some((code) => casesIn(code).length > 0)) return "test";
  if (hasTestName(path) && (testFolderAt >= 0 || path.endsWith(".go") || versions.some(holdsTests))) return "test";
  if (PROSE.test(path) && (testFolderAt < 0 || /readme|\.git\w+$/i.test(path))) return "prose";
  if (testFolderAt >= 0 && !isAmongSource && /^tests?\//.test(path)) return "support";
  if (testFolderAt < 0 && !hasTestName(path) && !PERHAPS_SUPPORT.test(path)) return "source";

  const readers = await readersOf(path, tree);
  if (readers.some((reader) => !looksLikeTest(reader) && !PERHAPS_SUPPORT.test(reader))) return "source";
  // A module among the source that only its own tests import is what they test.
  const isModule = isCode(path) && isAmongSource && !/(?:^|\/)tests?\//.test(path);
  if (isModule && !/mock|fake|stub|fixture|test(?!ing\.)/i.test(path)) return "source";
  return readers.length > 0 || testFolderAt >= 0 || hasTestName(path) ? "support" : "source";
}
