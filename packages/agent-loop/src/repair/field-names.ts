import type { JsonSchema } from "../calls/definition.js";
import { type Fields, foldName, isBlank, isFields, isFileContent } from "./fields.js";
import { asSchema, soleVariant } from "./schema.js";

/** What other agents call our fields, folded. Where a name fits two fields of one tool, the earlier wins. */
const ALIASES: Record<string, readonly string[]> = {
  file_path: ["path", "file", "filename", "targetfile", "absolutepath", "relativepath"],
  path: ["filepath", "file", "dir", "directory", "folder", "dirpath", "targetdirectory", "searchpath"],
  from: ["source", "src", "sourcepath", "oldpath", "frompath", "filepath", "path"],
  to: ["destination", "dest", "dst", "target", "destinationpath", "newpath", "topath"],
  content: ["contents", "filetext", "filecontent", "text"],
  old_string: ["oldstr", "oldtext", "old", "search"],
  new_string: ["newstr", "newtext", "new", "replace", "replacement"],
  replace_all: ["all", "global", "allowmultiple"],
  offset: ["startline", "linestart", "fromline"],
  limit: ["maxlines", "numlines", "linecount", "nlines"],
  include: ["glob", "includepattern", "filepattern", "fileglob", "includes"],
  pattern: ["query", "regex", "regexp", "searchpattern", "glob", "globpattern", "filepattern"],
  command: ["cmd", "argv", "commandline"],
  workdir: ["cwd", "dir", "directory", "workingdir", "workingdirectory"],
  timeout_seconds: ["timeoutsec", "timeoutsecs", "timeouts"],
  summary: ["result", "message", "answer"],
};

function fieldFor(name: string, known: readonly string[]): string | undefined {
  const folded = foldName(name);
  return (
    known.find((field) => foldName(field) === folded) ??
    Object.keys(ALIASES).find((field) => known.includes(field) && ALIASES[field]?.includes(folded))
  );
}

const toCount = (value: unknown): number => (/^\d+$/.test(String(value)) ? Number(value) : Number.NaN);

/** Fields that other agents give in other units. */
function convert(name: string, value: unknown, fields: Fields, known: readonly string[]): Fields | undefined {
  const folded = foldName(name);
  const count = toCount(value);
  if (known.includes("timeout_seconds") && (folded === "timeoutms" || folded === "timeout") && count > 0) {
    // A bare `timeout` is in seconds for some agents and in milliseconds for others.
    return { timeout_seconds: folded === "timeout" && count < 1000 ? count : Math.ceil(count / 1000) };
  }
  if (!known.includes("offset") || !known.includes("limit")) return undefined;
  if (folded === "viewrange" && Array.isArray(value)) {
    const [offset, last] = [toCount(value[0]), toCount(value[1])];
    if (offset > 0) return last >= offset ? { offset, limit: last - offset + 1 } : { offset };
  }
  const limit = count - toCount(fields.offset ?? 1) + 1;
  return ["endline", "lineend", "toline"].includes(folded) && limit > 0 ? { limit } : undefined;
}

function renameWithin(value: unknown, schema: JsonSchema, path: string, unknown: Fields): unknown {
  if (Array.isArray(value)) {
    const items = asSchema(soleVariant(schema, "array")?.items);
    return value.map((item) => renameWithin(item, items, path, unknown));
  }
  if (!isFields(value)) return value;
  const inner = renameFields(value, soleVariant(schema, "object") ?? {});
  for (const [name, lost] of Object.entries(inner.unknown)) unknown[`${path}.${name}`] = lost;
  return inner.fields;
}

/** Moves values to the fields that the schema knows. What has no free place there comes back in `unknown`. */
export function renameFields(given: Fields, schema: JsonSchema): { fields: Fields; unknown: Fields } {
  if (!schema.properties || schema.additionalProperties) return { fields: given, unknown: {} };
  const known = Object.keys(schema.properties);
  const entries = Object.entries(given);
  const fields = Object.fromEntries(entries.filter(([name]) => known.includes(name)));

  const isFree = (field: string) => (isFileContent(field) ? fields[field] == null : isBlank(fields[field]));
  const place = (values: Fields | undefined): boolean => {
    if (!values || Object.keys(values).some((field) => !isFree(field) && fields[field] !== values[field])) return false;
    Object.assign(fields, values);
    return true;
  };

  const unplaced = entries
    .filter(([name, value]) => {
      if (known.includes(name)) return false;
      const field = fieldFor(name, known);
      return !place(field === undefined ? undefined : { [field]: value });
    })
    .filter(([name, value]) => !place(convert(name, value, fields, known)));
  const unknown = Object.fromEntries(unplaced);
  for (const [name, value] of Object.entries(fields)) {
    fields[name] = renameWithin(value, asSchema(schema.properties[name]), name, unknown);
  }
  return { fields, unknown };
}
