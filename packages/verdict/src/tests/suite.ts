import { type Block, findBlocks } from "./blocks.js";
import { HIJACK, languageOf, STAND_IN } from "./languages.js";
import { inlineSnapshots, splitStatements } from "./statements.js";
import { Code } from "./tokens.js";

export interface TestCase {
  path: string;
  name: string;
  statements: string[];
  /** How many markers switch it off: its own, its groups' and its file's. */
  skips: number;
}

/** What one version of one file holds. */
export interface Suite {
  cases: TestCase[];
  /** Test code outside the cases: tables, helpers and hooks. */
  shared: string[];
  /** Everything else in a source file that holds tests too. */
  source: string;
  importedNames: Set<string>;
  snapshots: string[];
  hijacks: number;
  standIns: number;
  /** Skip markers in a language whose cases we cannot tell apart. */
  looseSkips: number;
}

export function readSuite(path: string, text: string, isSourceFile: boolean): Suite {
  const language = languageOf(path);
  const code = new Code(text, language);
  const blocks = findBlocks(code, language.testCase, language.extent);
  const groups = findBlocks(code, language.group, language.extent);
  const caseAt = innermost(code, blocks);
  const blockAt = innermost(code, [...groups, ...blocks]);
  const testCodeAt = innermost(code, findBlocks(code, language.inlineTests, language.extent));

  const markers = code.find(language.skip).map(({ first }) => blockAt[first]);
  const fileMarkers = isSourceFile ? 0 : markers.filter((block) => !block).length;
  const fileSkips = fileMarkers + code.find(language.focus).length + Number(language.skipComment?.test(text) ?? false);
  const skipsAt = new Uint16Array(code.tokens.length);
  for (const block of new Set(markers)) {
    if (block) for (let at = block.first; at <= block.last; at++) skipsAt[at] = (skipsAt[at] ?? 0) + 1;
  }
  const cases = new Map<Block, TestCase>();
  for (const block of blocks) {
    const name = code.text(block.nameAt).replace(/^"/, "");
    cases.set(block, { path, name, statements: [], skips: fileSkips + (skipsAt[block.nameAt] ?? 0) });
  }

  const shared: string[] = [];
  const source: string[] = [];
  const importedNames = new Set<string>();
  for (const { first, last, text, isImport } of splitStatements(code, language)) {
    const block = blockAt[last];
    const owner = caseAt[last];
    const isHead = block !== undefined && first <= block.nameAt && block.nameAt <= last;
    if (isSourceFile && !owner && !testCodeAt[last]) source.push(text);
    else if (isImport) for (const name of text.split(" ")) importedNames.add(name);
    else if (!isHead) ((owner && cases.get(owner)?.statements) ?? shared).push(text);
  }

  // In Python, a second definition of a name replaces the first.
  const groupAt = innermost(code, groups);
  const key = (block: Block) =>
    language.extent === "indent" ? `${groupAt[block.nameAt]?.first} ${code.text(block.nameAt)}` : block;
  return {
    cases: [...new Map([...cases].map(([block, testCase]) => [key(block), testCase])).values()],
    shared,
    source: source.join("\n"),
    importedNames,
    snapshots: inlineSnapshots(code),
    hijacks: code.find(HIJACK).length,
    standIns: code.find(STAND_IN).length,
    looseSkips: language.testCase ? 0 : markers.length,
  };
}

/** For each token, the smallest of the blocks that holds it. */
function innermost(code: Code, blocks: readonly Block[]): (Block | undefined)[] {
  const owners = new Array<Block | undefined>(blocks.length > 0 ? code.tokens.length : 0);
  for (const block of blocks.toSorted((a, b) => a.first - b.first)) owners.fill(block, block.first, block.last + 1);
  return owners;
}
