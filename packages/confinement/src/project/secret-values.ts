import { entryAt, textOf } from "@understudy/base";
import { MASK } from "@understudy/policy";

const MAX_FILE_BYTES = 100_000;
const MIN_CHARS = 6;
const MAX_PENDING_CHARS = 100_000;
const ENTRY = /^(?:export\s+)?["']?([\w./:@-]+?)["']?\s*(?:=|:\s|:$|(?<=["']):)\s*(.*?),?$/;
const CREDENTIAL_NAME = /token|pass|secret|key|auth|credential|salt|private/i;
/** Masking these wherever they occur would garble ordinary output. */
const ORDINARY = /^(?:[a-z]{1,15}|[\d.]{1,15}|[a-z]{2}[_-][a-z]{2}\S{0,6}|\w+:\/\/[\w.-]+(?::\d+)?\/?)$/i;
const SMALL_WORD = /^[a-z]{1,11}$/;

/** The names and values in a secret file, whether it is dotenv, INI, YAML or JSON. A bare line has no name. */
export function entriesOf(text: string): { line: string; name?: string; value: string }[] {
  return text.split("\n").flatMap((whole) => {
    const line = whole.trim();
    if (/^(?:[#;[\]{}]|$)/.test(line) && !line.startsWith('{"')) return [];
    if (line.startsWith('{"')) return entriesOf(line.replace(/[{}]|(?<="),\s*(?=")/g, "\n"));
    const [, name, value = line] = ENTRY.exec(line) ?? [];
    return { line, name, value: /^(["'`])(.*)\1/.exec(value)?.[2] ?? value.replace(/\s+#.*/, "") };
  });
}

export const smallTextOf = (file: string): string =>
  ((entryAt(file)?.size ?? 0) <= MAX_FILE_BYTES && textOf(file)) || "";

/** What to mask of secret files that commands can read. Private keys are masked by their shape, later. */
export function valuesToMask(texts: readonly string[]): string[] {
  const entries = texts.filter((text) => !/^-----BEGIN |\0/m.test(text)).flatMap(entriesOf);
  const values = entries.flatMap(({ line, name, value }) => {
    if (value.length < MIN_CHARS) return [];
    if (!CREDENTIAL_NAME.test(name ?? "")) return ORDINARY.test(value) ? [] : value;
    return SMALL_WORD.test(value) ? line : value;
  });
  return [...new Set(values)].sort((a, b) => b.length - a.length);
}

/** Wraps a receiver of output. Whole lines are passed on, so that no value is split between two pieces. */
export function maskValues(values: readonly string[], receive: (text: string) => void) {
  if (values.length === 0) return { write: receive, end() {} };
  const anyValue = new RegExp(values.map((value) => value.replace(/\W/g, "\\$&")).join("|"), "g");
  let pending = "";
  const pass = (length: number) => {
    if (length > 0) receive(pending.slice(0, length).replace(anyValue, MASK));
    pending = pending.slice(length);
  };
  return {
    write(text: string) {
      pending += text;
      if (text.includes("\n")) pass(pending.lastIndexOf("\n") + 1);
      else if (pending.length > MAX_PENDING_CHARS + (values[0]?.length ?? 0)) {
        pending = pending.replace(anyValue, MASK);
        pass(Math.max(0, pending.length - (values[0]?.length ?? 0)));
      }
    },
    end: () => pass(pending.length),
  };
}
