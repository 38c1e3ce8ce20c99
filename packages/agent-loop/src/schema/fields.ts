/** What models send in place of leaving a field out. */
export const isBlank = (value: unknown): boolean =>
  value === undefined ||
  value === null ||
  value === "" ||
  (typeof value === "object" && Object.keys(value).length === 0);

/** Makes `replaceAll`, `replace-all` and `REPLACE_ALL` one name. */
export const foldName = (name: string): string => name.toLowerCase().replace(/[\s_-]/g, "");

export const isPathField = (field: string): boolean =>
  /(?:path|file|filename|dir|directory)$|^(?:cwd|source|destination|from|to)$/.test(foldName(field));
