/** Lets a long list of names be written as running text. */
export function words(text: string): string[] {
  return text.split(/\s+/).filter(Boolean);
}

/** A table whose keys are lists of names, with an entry for each name. */
export function byName<T>(table: Readonly<Record<string, T>>): ReadonlyMap<string, T> {
  return new Map(Object.entries(table).flatMap(([names, entry]) => words(names).map((name) => [name, entry])));
}
