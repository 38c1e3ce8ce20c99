import { maskPrivateKeys } from "./redaction/private-keys.js";
import { maskTokens, maskUrlPasswords } from "./redaction/tokens.js";

/** Not the usual `[REDACTED]`, which logging code has good reason to contain. */
export const MASK = "[masked-secret]";

/** Anything shorter would also match ordinary words. */
const MIN_SECRET_CHARS = 6;

export interface Redactor {
  /** Keeps the number of lines. */
  mask(text: string): string;
  /** Whether writing `after` over `before` would put a mask where a secret belongs. */
  addsMask(before: string, after: string): boolean;
}

export function createRedactor(secrets: readonly string[]): Redactor {
  const known = secrets
    .flatMap((secret) => secret.split("\n"))
    .map((line) => line.trim())
    .filter((line) => line.length >= MIN_SECRET_CHARS && !MASK.includes(line))
    .flatMap((line) => [line, encodeURIComponent(line.toWellFormed()), JSON.stringify(line).slice(1, -1)]);
  const longestFirst = [...new Set(known)].sort((a, b) => b.length - a.length);

  function mask(text: string): string {
    const withoutKnown = longestFirst.reduce((rest, secret) => rest.replaceAll(secret, MASK), text);
    return maskUrlPasswords(maskTokens(maskPrivateKeys(withoutKnown, MASK), MASK), MASK);
  }

  return {
    mask,
    addsMask(before, after) {
      const held = countMasks(before);
      if (countMasks(after) <= held) return false;
      // A file that speaks of the mask and holds no secret has nothing to lose.
      return held === 0 || mask(before) !== before;
    },
  };
}

function countMasks(text: string): number {
  return text.split(MASK).length - 1;
}
