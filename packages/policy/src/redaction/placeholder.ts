/** Not the usual `[REDACTED]`, which logging code has good reason to contain. */
export const MASK = "[masked-secret]";

/** The mask, with or without a label. */
export const PLACEHOLDER = /\[masked-secret(?::\w{0,12})?\]/g;

export const holdsPlaceholder = (text: string): boolean => text.includes(MASK.slice(0, -1));

const LABELS = 2 ** 24;
/** Odd, so every label comes up once, and large, so that neighbours do not look alike. */
const STRIDE = 0x9e3779;

/**
 * Gives each value a placeholder of its own, which says nothing about the value.
 * The first label is random, so that one from an earlier process is not taken for another value.
 */
export function createLabeller(): (value: string) => string {
  const known = new Map<string, string>();
  let label = Math.floor(Math.random() * LABELS);
  return (value) => {
    let placeholder = known.get(value);
    if (placeholder === undefined) {
      label = (label + STRIDE) % LABELS;
      placeholder = `${MASK.slice(0, -1)}:${label.toString(16).padStart(6, "0")}]`;
      // A slice would keep the whole text that it came from alive.
      known.set(structuredClone(value), placeholder);
    }
    return placeholder;
  };
}

/** Whether writing `after` over `before` would store a placeholder. A file that already quotes one may keep it. */
export function addsPlaceholder(before: string, after: string): boolean {
  if (!holdsPlaceholder(after)) return false;
  const quoted = new Set(before.match(PLACEHOLDER));
  return (after.match(PLACEHOLDER) ?? []).some((placeholder) => !quoted.has(placeholder));
}
