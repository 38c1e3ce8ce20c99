export interface Figure {
  name: string;
  value: number;
  unit: string;
  atMost?: number;
  atLeast?: number;
  /** What the value was worked out from. */
  detail?: string;
}

/** Undefined without a target. A value that is no number meets none. */
export function isMet({ value, atMost, atLeast }: Figure): boolean | undefined {
  if (atMost === undefined && atLeast === undefined) return undefined;
  return Number.isFinite(value) && value <= (atMost ?? value) && value >= (atLeast ?? value);
}

export const rounded = (value: number): string =>
  Number(value).toLocaleString(
    "en",
    Math.abs(value) < 100 ? { maximumSignificantDigits: 3 } : { maximumFractionDigits: 0 },
  );

export const duration = (name: string, value: number, atMost?: number): Figure => ({ name, value, unit: "ms", atMost });

export type Baseline = { name: string; value: number; unit?: string };

export function ratio(name: string, value: number, baseline: Baseline, atMost?: number): Figure {
  const detail = `${rounded(value)} / ${rounded(baseline.value)} ${baseline.unit ?? "ms"}`;
  return { name, value: value / baseline.value, unit: `× ${baseline.name}`, atMost, detail };
}

/** No figure, where there is nothing to count. */
export function share<Item>(
  name: string,
  all: readonly Item[],
  counts: (item: Item) => boolean,
  atMost?: number,
): Figure[] {
  const found = all.filter(counts).length;
  const detail = `${found} of ${all.length}`;
  return all.length > 0 ? [{ name, value: (100 * found) / all.length, unit: "%", atMost, detail }] : [];
}
