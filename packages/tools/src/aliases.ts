/** What other agents call `file_path`. */
export const FILE_PATH_ALIASES = ["path", "file", "filename", "target_file", "absolute_path", "relative_path"];

/** What other agents call the `path` of a search. */
export const SEARCH_PATH_ALIASES = [
  "file_path",
  "file",
  "dir",
  "directory",
  "folder",
  "dir_path",
  "target_directory",
  "search_path",
];

/** Anthropic's editor tool, under both its names, when it is given this `command`. */
export const editorCommand = (command: string) =>
  ["str_replace_editor", "str_replace_based_edit_tool"].map((name) => ({ name, when: { command } }));

/** A whole number, also when it was sent as text; otherwise `NaN`. */
export const toCount = (value: unknown): number => (/^\d+$/.test(String(value)) ? Number(value) : Number.NaN);
