/** What file managers call a copy, in the commoner languages of their users. */
const COPY = "(?:copy|kopie|copie|copia|cópia|kopia|копия|копія|副本|複製|コピー|복사본)";

const MARKS = [
  // Before the extension or at the end: "a copy 2.json", "a - Copy.json", "a (1).json", "a (conflicted copy).json"
  `(?:(?: - |[ _の-])${COPY}(?: \\d+)?| ?\\([^/()]*\\)| \\d+|[_-](?:old|bak|backup|orig))(?=(?:\\.\\w+)?$)`,
  // At the end: backups, dates and numbers
  "(?:\\.(?:bak|bkp|backup|old|orig|save|prev|tmp|copy)\\d*|[._-]\\d[\\d._-]*|(?<=\\.env)\\d+|~)$",
  // One of several keys: "id_rsa_work"
  "(?<=id_(?:rsa|ecdsa|ed25519))[_-][\\w-]+$",
  `(?<=^|/)${COPY} (?:of|von|de) `,
];
const MARK = new RegExp(MARKS.join("|"), "g");
/** Emacs and Vim, while a file is open. */
const UNSAVED = /(?<=^|\/)(?:#([^/]+)#|\.([^/]+)\.sw[a-p])$/;

/** The folded path of the file that a copy or a backup was made of. Any other path comes back as it is. */
export function originalOf(folded: string): string {
  const once = folded.replace(UNSAVED, "$1$2").replace(MARK, "");
  // It may be a copy of a copy.
  return once === folded ? folded : once.replace(MARK, "");
}
