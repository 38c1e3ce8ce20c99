import { isSecretValue } from "./secret-values.js";
import { matchAt, type Span, spanOfTail } from "./span.js";
import type { Syntax } from "./syntax.js";

const KIND_REACH_CHARS = 1000;

const GROUP = "(?:passwords|secrets|credentials|tokens|api[_-]?keys)";
/** A line that is only a YAML key, or an INI or TOML heading. In a diff it starts with a sign. */
const HEADING = new RegExp(String.raw`^[+-]?(?:( {0,80})(${GROUP}|data|stringData):|\[${GROUP}\])\r?$`, "gim");
const ENTRY = /\r?\n[+-]?( {0,80})["']?([\w.-]{1,100})["']? {0,40}[=:] {0,40}["']?([^\s"']{1,4096})/y;
const REST_OF_LINE = /[^\r\n]*/y;
/** These say whose secret it is, or where it is kept. */
const DESCRIPTIVE_NAME = /(?:name|user|login|mail|host|url|file|path|id|region|version|type)$/i;

/** The values under a heading such as `passwords:` or `[api_keys]`, and in a Kubernetes Secret, whatever their names. */
export function findInSections(text: string, syntax: Syntax): Span[] {
  if (syntax === "source" || syntax === "translations") return [];
  const spans: Span[] = [];
  for (const { 0: heading, 1: indent, 2: key = "", index } of text.matchAll(HEADING)) {
    const around = () => text.slice(Math.max(0, index - KIND_REACH_CHARS), index + KIND_REACH_CHARS);
    if (/data$/i.test(key) && !/kind: Secret\s/.test(around())) continue;
    let entry = matchAt(ENTRY, text, index + heading.trimEnd().length);
    while (entry) {
      const [whole, entryIndent = "", name = "", value = ""] = entry;
      if (indent !== undefined && entryIndent.length <= indent.length) break;
      if (!DESCRIPTIVE_NAME.test(name) && isSecretValue(value, name, "token")) spans.push(spanOfTail(entry, value));
      const end = entry.index + whole.length;
      entry = matchAt(ENTRY, text, end + (matchAt(REST_OF_LINE, text, end)?.[0].length ?? 0));
    }
  }
  return spans;
}
