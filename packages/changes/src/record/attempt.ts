import { type Failure, failure, isSystemError } from "@understudy/base";
import { RecordFault } from "./log.js";

/** Turns a fault of the disk or the record into a failure. Anything else is a bug, and is thrown on. */
export async function attempt<Result>(
  code: string,
  whatFailed: string,
  work: () => Result | Promise<Result>,
): Promise<Result | Failure> {
  try {
    return await work();
  } catch (error) {
    if (error instanceof RecordFault) return failure(error.code, error.message);
    if (!isSystemError(error)) throw error;
    return failure(code, `${whatFailed} (${error.message}). Check the free space and permissions there.`);
  }
}
