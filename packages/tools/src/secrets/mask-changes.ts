import type { ChangeSet } from "@understudy/changes";
import { createRedactor, type Redactor } from "@understudy/policy";
import { decode } from "../text/decode.js";

/**
 * The same changes, with masked diffs. A hunk may hold a value without the line that gives it away, such as the middle
 * of a private key, so the values are looked for in the whole files.
 */
export function maskChanges(changeSet: ChangeSet, redactor: Redactor): ChangeSet {
  const valuesByPath = new Map<string, string[]>();
  function valuesIn(path: string): string[] {
    const texts = () => Object.values(changeSet.versions(path)).flatMap(({ bytes }) => (bytes ? decode(bytes) : []));
    const find = (text: string) => redactor.find(text, path).map(({ start, end }) => text.slice(start, end));
    const values = valuesByPath.get(path) ?? (changeSet.lineCounts(path) ? texts().flatMap(find) : []);
    valuesByPath.set(path, values);
    return values;
  }
  function mask(diff: string, paths: string[]): string {
    const values = paths.flatMap(valuesIn);
    return redactor.mask(values.length === 0 ? diff : createRedactor(values).maskValues(diff));
  }
  const under = (folder = ".") =>
    changeSet.changes.flatMap(({ path }) => (folder === "." || `${path}/`.startsWith(`${folder}/`) ? path : []));
  return {
    ...changeSet,
    diff: (only) => mask(changeSet.diff(only), under(only?.path)),
    diffOf: (path) => mask(changeSet.diffOf(path), [path]),
  };
}
