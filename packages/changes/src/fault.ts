import { describeSystemError, type Failure, failure, isSystemError } from "@understudy/base";

const MAX_NAMED = 20;

/** An expected fault, thrown from deep inside and turned into a `Failure` at the public functions. */
export class Fault extends Error {
  constructor(
    readonly code: string,
    message: string,
  ) {
    super(message);
  }
}

/** Turns a fault of the disk or the record into a failure. Anything else is a bug, and is thrown on. */
export async function catchFaults<Result>(
  code: string,
  whatFailed: string,
  work: () => Result | Promise<Result>,
): Promise<Result | Failure> {
  try {
    return await work();
  } catch (error) {
    if (error instanceof Fault) return failure(error.code, error.message);
    if (!isSystemError(error)) throw error;
    return failure(code, `${whatFailed}: ${describeSystemError(error)}. Check the free space and permissions.`);
  }
}

export function namePaths(paths: readonly string[]): string {
  const named = paths.slice(0, MAX_NAMED).map((path) => JSON.stringify(path));
  return named.join(", ") + (paths.length > MAX_NAMED ? ` and ${paths.length - MAX_NAMED} more` : "");
}
