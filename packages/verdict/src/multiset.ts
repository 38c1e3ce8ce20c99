/** The items of `all` that are left once each of `taken` has claimed one with its key. */
export function without<Item>(all: readonly Item[], taken: readonly Item[], keyOf: (item: Item) => string): Item[] {
  const claims = new Map<string, number>();
  for (const key of taken.map(keyOf)) claims.set(key, (claims.get(key) ?? 0) + 1);
  return all.filter((item) => {
    const key = keyOf(item);
    const left = claims.get(key) ?? 0;
    claims.set(key, left - 1);
    return left <= 0;
  });
}
