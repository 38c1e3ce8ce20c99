import { abbreviate } from "@understudy/base";

const MAX_NAME_CHARS = 120;

/** The first few names, and how many more there are. */
export function listed(names: readonly string[], most = 5): string {
  const distinct = [...new Set(names)];
  const shown = distinct.slice(0, most).map((name) => abbreviate(name, MAX_NAME_CHARS));
  return `${shown.join(", ")}${distinct.length > most ? ` and ${distinct.length - most} more` : ""}`;
}

export const counted = (count: number, noun: string) => `${count} ${noun}${count === 1 ? "" : "s"}`;
