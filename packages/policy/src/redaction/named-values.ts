import { BEFORE_CHARS, JUDGED_CHARS, literalAfter, SCHEME, tailOf } from "./literals.js";
import { findLogins } from "./logins.js";
import { passwordsNear } from "./nearby-values.js";
import { holdsPlaceholder } from "./placeholder.js";
import { kindOfName, NAME_HINT, type NameKind } from "./secret-names.js";
import { isSecretValue } from "./secret-values.js";
import { matchAt, type Span } from "./span.js";
import type { Syntax } from "./syntax.js";

const MAX_NAME_CHARS = 100;
const MAX_LIST_ITEMS = 1000;

const NAME_CHARACTER = /[\w.-]/;
const REST_OF_WORD = /[^\s"'`]*/y;
const LIST_START = /["']? ?[=:](?: ?([[{(]))?/y;
const BRACKETED_ITEM = /(?:["'],)?[\s+-]{0,80}["']([^"'\n]{1,4096})(?=["'][\s,\]})])/y;
const DASHED_ITEM = /["']?\r?\n[+-]? {0,80}- ["']?([^\s"']{1,4096})(?=["']?(?:[\r\n]|$))/y;

/** The literals that are assigned to secret-sounding names. Every step looks a bounded way, so a scan is linear. */
export function findNamedValues(text: string, syntax: Syntax): Span[] {
  const spans: Span[] = [];
  let scanned = 0;
  for (const { index } of text.matchAll(NAME_HINT)) {
    if (index < scanned) continue;
    let [start, end] = [index, index];
    while (start > scanned && NAME_CHARACTER.test(text.charAt(start - 1))) start--;
    while (NAME_CHARACTER.test(text.charAt(end))) end++;
    scanned = end;
    if (end - start > MAX_NAME_CHARS || holdsPlaceholder(text.slice(start - 1, end))) continue;
    const name = text.slice(start, end);
    const kind = /^identified$/i.test(name)
      ? "password"
      : kindOfName(name, () => text.slice(Math.max(0, start - BEFORE_CHARS), start + BEFORE_CHARS));
    if (!kind) continue;
    const first = secretAfter(text, { start, end }, kind, syntax);
    if (!first && kind !== "key") spans.push(...passwordsNear(text, { start, end }, syntax));
    for (const span of [...(first ? [first] : []), ...listAfter(text, { start, end }, kind)]) {
      spans.push(span);
      scanned = span.end;
    }
  }
  return spans.concat(findLogins(text));
}

/** The secrets in a list under a plural name, in brackets or as YAML writes one. */
function listAfter(text: string, { start, end }: Span, kind: NameKind): Span[] {
  const name = text.slice(start, end);
  const opening = /s$/i.test(name) && matchAt(LIST_START, text, end);
  if (!opening) return [];
  const spans: Span[] = [];
  const pattern = opening[1] ? BRACKETED_ITEM : DASHED_ITEM;
  let item = matchAt(pattern, text, end + opening[0].length);
  for (let count = 0; item && count < MAX_LIST_ITEMS; count++) {
    const { start, value } = tailOf(item);
    if (isSecretValue(value, name, kind)) spans.push({ start, end: start + value.length });
    item = matchAt(pattern, text, start + value.length);
  }
  return spans;
}

function secretAfter(text: string, at: Span, kind: NameKind, syntax: Syntax): Span | undefined {
  const name = text.slice(at.start, at.end);
  const found = literalAfter(text, at, name, syntax);
  if (!found) return undefined;
  const scheme = SCHEME.exec(found.value)?.[0] ?? "";
  const value = found.value.slice(scheme.length);
  const doubtful = kind !== "key" && (found.doubtful || syntax === "translations");
  const start = found.start + scheme.length;
  if (!isSecretValue(value, name, doubtful ? "token" : kind)) return undefined;
  const beyond = found.value.length === JUDGED_CHARS && matchAt(REST_OF_WORD, text, start + value.length);
  return { start, end: start + value.length + (beyond ? beyond[0].length : 0) };
}
