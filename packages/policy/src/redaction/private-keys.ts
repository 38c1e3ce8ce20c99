const MARKER = /-----(BEGIN|END) [A-Z0-9 ]{0,24}PRIVATE KEY(?: BLOCK)?-----/g;
/** A real line end, or one spelled `\n` inside a string. Captured, so that joining restores the text. */
const LINE_END = /(\n|\\n)/;
/** What may stand before key material: a `path:12:` or number from a listing, a diff sign, a comment, a quote. */
const LEAD = /^(?:[^\s:]{1,300}[:-]\d{1,9}[:-]|[ \t]{0,12}\d{1,9}[\t:|→-])?[\s"'`#*>+-]*(?:\/\/ )?/;
const TRAIL = " \t\r\"'`,;+\\)";
const ARMOUR_HEADER = /^(?:Proc-Type|DEK-Info|Version|Comment): /;
const KEY_TEXT = /^[\w+/=-]+$/;
const IDENTIFIER = /^(?:[a-z]{1,12}|[A-Za-z]+(?:_[A-Za-z]+){1,3})$/;
const LONG_RUN = /[A-Za-z0-9+/=]{40,}/g;

/**
 * Masks the lines of key material next to a marker, one by one. Code that only mentions the markers is left alone,
 * and a key that a window or a cut has robbed of one marker is still masked.
 */
export function maskPrivateKeys(text: string, mask: string): string {
  if (!text.includes("PRIVATE KEY")) return text;
  let result = "";
  let from = 0;
  let opened = false;
  for (const marker of text.matchAll(MARKER)) {
    const closes = marker[1] === "END";
    result += maskBetween(text.slice(from, marker.index), opened, closes, mask) + marker[0];
    from = marker.index + marker[0].length;
    opened = !closes;
  }
  return result + maskBetween(text.slice(from), opened, false, mask);
}

function maskBetween(text: string, opened: boolean, closed: boolean, mask: string): string {
  if (!opened && !closed) return text;
  const pieces = text.split(LINE_END);
  const whole = opened && closed;
  if (whole && pieces.length === 1) return /^[\w+/= -]{16,}$/.test(text) ? mask : text.replace(LONG_RUN, mask);
  const step = opened ? 2 : -2;
  for (let at = opened ? 0 : pieces.length - 1; at >= 0 && at < pieces.length; at += step) {
    const line = pieces[at] ?? "";
    const masked = maskLine(line, mask);
    const sharesLineWithMarker = at === 0 || at === pieces.length - 1;
    if (masked !== undefined) pieces[at] = masked;
    else if (!sharesLineWithMarker) break;
  }
  return pieces.join("");
}

/** The line with its key material masked, or nothing if it cannot be part of a key. */
function maskLine(line: string, mask: string): string | undefined {
  const start = LEAD.exec(line)?.[0].length ?? 0;
  let end = line.length;
  while (end > start && TRAIL.includes(line.charAt(end - 1))) end--;
  if (line.endsWith("\\r", end)) end -= 2;
  const body = line.slice(start, end);
  if (body === "" || body === mask || ARMOUR_HEADER.test(body)) return line;
  if (KEY_TEXT.test(body) && !IDENTIFIER.test(body)) return line.slice(0, start) + mask + line.slice(end);
  const masked = line.replace(LONG_RUN, mask);
  return masked === line ? undefined : masked;
}
