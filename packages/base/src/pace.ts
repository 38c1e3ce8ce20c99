import { setImmediate } from "node:timers/promises";

const SLICE_MS = 20;

/** Synchronous file calls are several times faster, so long runs of them pause to let the server answer. */
export async function forEachPaced<Item>(items: Iterable<Item>, visit: (item: Item) => void): Promise<void> {
  let pauseAt = performance.now() + SLICE_MS;
  for (const item of items) {
    visit(item);
    if (performance.now() < pauseAt) continue;
    await setImmediate();
    pauseAt = performance.now() + SLICE_MS;
  }
}
