import { isSourceFile } from "../paths/source-files.js";

/**
 * How a file writes its values. In `config` a bare word is text, and in `source` it is a variable.
 * A `table` starts with the names of its columns. In `translations`, the value of `password` is the word for one.
 * Command output is `unknown`.
 */
export type Syntax = "config" | "source" | "table" | "translations" | "unknown";

const CONFIG =
  /\.(?:ya?ml|ini|cfg|conf|cnf|config|properties|env|sh|bash|zsh|service|bat|cmd|mk)(?:\.\w+)?$|(?:^|\/)(?:\.env[^/]*|\.\w+rc|(?:docker|container|make)file[^/]*)$/;
const TRANSLATIONS = /(?:^|\/)(?:locales?|i18n|l10n|lang|langs|languages|translations?|messages)(?:\/|[_.][^/]*$)/;

export function syntaxOf(path: string): Syntax {
  const lower = path.toLowerCase();
  if (TRANSLATIONS.test(lower)) return "translations";
  if (isSourceFile(lower)) return "source";
  if (/\.[ct]sv$/.test(lower)) return "table";
  return CONFIG.test(lower) ? "config" : "unknown";
}
