export async function timed(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

export const median = (values: readonly number[]): number =>
  values.toSorted((a, b) => a - b)[values.length >> 1] ?? Number.NaN;

/** Each round takes one sample of everything, so a busy moment slows all alike. One more round first warms up. */
export async function medians<Name extends string>(
  rounds: number,
  sample: (round: number) => Promise<Record<Name, number>>,
): Promise<Record<Name, number>> {
  const result = await sample(0);
  const samples: Record<Name, number>[] = [];
  for (let round = 1; round <= rounds; round++) samples.push(await sample(round));
  for (const name in result) result[name] = median(samples.map((each) => each[name]));
  return result;
}

/** Runs `count` pieces of work, `width` at a time. */
export async function repeat(count: number, width: number, work: (index: number) => Promise<unknown>): Promise<void> {
  let next = 0;
  const lane = async () => {
    while (next < count) await work(next++);
  };
  await Promise.all(Array.from({ length: width }, lane));
}
