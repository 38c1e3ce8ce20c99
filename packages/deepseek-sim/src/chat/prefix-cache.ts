import { BYTES_PER_TOKEN, countTokens } from "./tokens.js";

const STEP_TOKENS = 128;
const STEP_BYTES = STEP_TOKENS * BYTES_PER_TOKEN;
const CAPACITY_BYTES = 32 * 1024 * 1024;

/** A stored prefix: its parent's bytes followed by `bytes`. Children are keyed by their first step. */
interface Prefix {
  bytes: Buffer;
  children: Map<string, Prefix>;
}

/**
 * The service hits only on a stored prefix that is matched in full. It stores one where an input ends, where an output
 * ends, and where two requests part ways: exactly the nodes of a radix tree.
 */
export class PrefixCache {
  readonly #roots = new Map<string, Prefix>();
  #size = 0;

  /** Returns the tokens of `prompt` that hit, and stores it with its output. */
  serve(owner: string, prompt: Buffer, output: Buffer): number {
    if (this.#size > CAPACITY_BYTES) {
      this.#roots.clear();
      this.#size = 0;
    }
    const root = this.#roots.get(owner) ?? { bytes: Buffer.alloc(0), children: new Map() };
    this.#roots.set(owner, root);
    const stored = wholeSteps(prompt);
    const { end, matched } = this.#store(root, stored);
    this.#store(end, wholeSteps(Buffer.concat([prompt.subarray(stored.length), output])));
    // The last full step of a prompt is always computed afresh.
    const most = (Math.floor(countTokens(prompt) / STEP_TOKENS) - 1) * STEP_TOKENS;
    return Math.max(0, Math.min(matched / BYTES_PER_TOKEN, most));
  }

  /** Stores `bytes` below `start`. `matched` is how many of them a stored prefix already covered. */
  #store(start: Prefix, bytes: Buffer): { end: Prefix; matched: number } {
    let end = start;
    let offset = 0;
    let matched: number | undefined;
    while (offset < bytes.length) {
      const rest = bytes.subarray(offset);
      let child = end.children.get(firstStep(rest));
      if (!child) {
        matched ??= offset;
        child = { bytes: Buffer.from(rest), children: new Map() };
        end.children.set(firstStep(rest), child);
        this.#size += rest.length;
      } else if (!child.bytes.equals(rest.subarray(0, child.bytes.length))) {
        matched ??= offset;
        splitWhereDifferent(child, rest);
      }
      end = child;
      offset += child.bytes.length;
    }
    return { end, matched: matched ?? offset };
  }
}

function splitWhereDifferent(prefix: Prefix, other: Buffer): void {
  const stepAt = (bytes: Buffer, offset: number) => bytes.subarray(offset, offset + STEP_BYTES);
  let shared = STEP_BYTES;
  while (stepAt(prefix.bytes, shared).equals(stepAt(other, shared))) shared += STEP_BYTES;
  const tail = { bytes: prefix.bytes.subarray(shared), children: prefix.children };
  prefix.bytes = prefix.bytes.subarray(0, shared);
  prefix.children = new Map([[firstStep(tail.bytes), tail]]);
}

function firstStep(bytes: Buffer): string {
  return bytes.toString("latin1", 0, STEP_BYTES);
}

function wholeSteps(bytes: Buffer): Buffer {
  return bytes.subarray(0, bytes.length - (bytes.length % STEP_BYTES));
}
