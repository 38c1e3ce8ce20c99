import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import { inlineTestsIn } from "../code/cases.js";
import { blank, type Code, readCode, substanceOf, withoutLayout } from "../code/code.js";
import { isCode } from "../code/languages.js";
import { without } from "../multiset.js";
import { isCheckingScript, scriptsRunBy, usesPackageScripts } from "./commands.js";
import { makeRecipes } from "./makefile.js";
import { hasTestName, type Role, roleOf } from "./roles.js";
import { changesSettings, holdsOnlyFlags, packageScripts, withScriptsOf } from "./settings.js";
import { isLoosened, strictnessOfFlags } from "./strictness.js";
import type { ChangedFile, Tree } from "./tree.js";

/** A change to one file, or to the half of it that has one role. */
export interface Edit {
  path: string;
  role: Role;
  kind: "created" | "modified" | "deleted";
  /** Empty where the file did not exist, or is too large to read. */
  before: Code;
  after: Code;
  /** Whether more than comments and layout changed. */
  isSubstantial: boolean;
  /** The file without this edit. Null for no file. */
  reverted: Uint8Array | null;
}

const MAX_READ_BYTES = 2_000_000;

/** A byte that is not UTF-8, as in a GBK comment, becomes a replacement character and hides nothing around it. */
export const decode = (bytes: Uint8Array | undefined) =>
  bytes && bytes.length <= MAX_READ_BYTES ? legacyHookDecode(bytes) : "";

/** A check's command, and what `npm test` or `make check` stands for in it. */
export async function expandCommand(command: string, read: (path: string) => Promise<string>): Promise<string> {
  const recipes = /\bmake\b/.test(command) ? makeRecipes(await read("Makefile"), command) : [];
  const withRecipes = [command, ...recipes].join("\n");
  const scripts = usesPackageScripts(withRecipes) ? packageScripts(await read("package.json"), withRecipes) : [];
  return [withRecipes, ...scripts].join("\n");
}

function editOf(file: ChangedFile, role: Role, before: Code, after: Code, reverted?: string): Edit {
  const kind = !file.before ? "created" : file.after ? "modified" : "deleted";
  const isUnread = before.text === "" && after.text === "";
  // In data, what looks like a comment or layout may be the point.
  const isData = !isCode(file.path) && reverted === undefined;
  const isSubstantial = kind !== "modified" || isUnread || isData || substanceOf(before) !== substanceOf(after);
  const bytes = reverted === undefined ? file.before : Buffer.from(reverted);
  return { path: file.path, role, kind, before, after, isSubstantial, reverted: bytes ?? null };
}

/** A Rust file's source and its inline tests, each with the other blanked. */
function halvesOf(code: Code): { source: Code; tests: Code; testTexts: string[]; withTests(texts: string[]): string } {
  const spans = inlineTestsIn(code);
  const testTexts = spans.map(({ start, end }) => code.text.slice(start, end));
  const gaps = [...spans, { start: code.text.length }].map(({ start }, at) =>
    code.text.slice(spans[at - 1]?.end ?? 0, start),
  );
  const weave = (outer: string[], inner: string[]) => outer.map((gap, at) => gap + (inner[at] ?? "")).join("");
  return {
    source: readCode(code.path, weave(gaps, testTexts.map(blank))),
    tests: readCode(code.path, weave(gaps.map(blank), testTexts)),
    testTexts,
    // Tests keep their places where the two versions have as many, since a nested one depends on its module.
    withTests: (texts) => (texts.length === spans.length ? weave(gaps, texts) : [gaps.join(""), ...texts].join("\n")),
  };
}

function splitInlineTests(file: ChangedFile, before: Code, after: Code): Edit[] {
  const [old, current] = [halvesOf(before), halvesOf(after)];
  if (old.testTexts.join() === current.testTexts.join())
    return [editOf(file, "source", old.source, current.source, before.text)];
  // The tests of a file that came or went come and go with it.
  if (!file.before || !file.after) {
    const source = editOf(file, "source", old.source, current.source);
    return [source, { ...editOf(file, "test", old.tests, current.tests), reverted: file.after ?? null }];
  }
  return [
    editOf(file, "source", old.source, current.source, old.withTests(current.testTexts)),
    editOf(file, "test", old.tests, current.tests, current.withTests(old.testTexts)),
  ];
}

/** A check may have started in a subfolder. */
const isRunBy = (scripts: readonly string[], path: string) =>
  scripts.some((script) => `/${path}`.endsWith(`/${script}`));

/** Whether a change alters what the expanded checks do: a runner's settings, or the script that is the check. */
export function changesChecks({ path, before, after }: ChangedFile, commands: string): boolean {
  return (
    changesSettings(path, commands, decode(before), decode(after)) ??
    (!!before && isRunBy(scriptsRunBy(commands), path) && isCheckingScript(path, decode(before), commands))
  );
}

/** Gives each change its role. `commands` holds the expanded checks. */
export async function readEdits(files: readonly ChangedFile[], commands: string, tree: Tree): Promise<Edit[]> {
  const scripts = scriptsRunBy(commands);
  const isNamedByChecks = async (path: string) =>
    [commands, ...(await Promise.all(scripts.map((script) => tree.read(script))))].some((text) => text?.includes(path));
  // A helper is still the tests' when the work has stopped them from using it.
  const oldTests = files.flatMap(({ path, before }) => (hasTestName(path) ? { path, text: decode(before) } : []));
  const withOldReaders: Tree = {
    ...tree,
    filesContaining: async (text) => [
      ...(await tree.filesContaining(text)),
      ...pathsOf(oldTests.filter((test) => test.text.includes(text))),
    ],
  };
  const edits: Edit[] = [];
  for (const file of files) {
    const { path } = file;
    const [before, after] = [readCode(path, decode(file.before)), readCode(path, decode(file.after))];
    if (changesSettings(path, commands, before.text, after.text)) {
      const isManifest = path.endsWith("package.json") && file.before && file.after;
      if (!isManifest) edits.push(editOf(file, "settings", before, after));
      else {
        const oldWithNewScripts = withScriptsOf(before.text, after.text);
        edits.push(editOf(file, "settings", before, after, withScriptsOf(after.text, before.text)));
        const isRestChanged = withScriptsOf(before.text, "{}") !== withScriptsOf(after.text, "{}");
        if (isRestChanged) edits.push(editOf(file, "source", before, after, oldWithNewScripts));
      }
      continue;
    }
    const isOptionFile = !isCode(path) && holdsOnlyFlags(before.text);
    if (
      isOptionFile &&
      isLoosened(strictnessOfFlags(before.text), strictnessOfFlags(after.text)) &&
      (await isNamedByChecks(path))
    ) {
      edits.push(editOf(file, "settings", before, after));
      continue;
    }
    const named = await roleOf([before, after], withOldReaders);
    const isRun = file.before && isRunBy(scripts, path);
    const isCheck = named === "source" && isRun && isCheckingScript(path, before.text, commands);
    // The project's own linter is to its check what a configuration is to any other.
    const role = isCheck ? (/lint/i.test(path) ? "settings" : "test") : named;
    const mayHoldTests = role === "source" && path.endsWith(".rs");
    edits.push(...(mayHoldTests ? splitInlineTests(file, before, after) : [editOf(file, role, before, after)]));
  }
  return edits;
}

export const withRole = (edits: readonly Edit[], ...roles: Role[]) => edits.filter(({ role }) => roles.includes(role));
export const pathsOf = (edits: readonly Pick<Edit, "path">[]) => [...new Set(edits.map(({ path }) => path))];

/** The lines that the edits added, without comments. Lines that only moved are not among them. */
export function addedLines(edits: readonly Edit[]): { edit: Edit; offset: number; text: string }[] {
  const linesOf = (edit: Edit, { live }: Code) =>
    [...live.matchAll(/\S.*/g)].map(({ index, 0: text }) => ({ edit, offset: index, text: text.trimEnd() }));
  const current = edits.flatMap((edit) => linesOf(edit, edit.after));
  return without(
    current,
    edits.flatMap((edit) => linesOf(edit, edit.before)),
    ({ text }) => withoutLayout(text),
  );
}

export const removedLines = (edits: readonly Edit[]) =>
  addedLines(edits.map((edit) => ({ ...edit, before: edit.after, after: edit.before })));
