import { getSystemErrorMap } from "node:util";
import { type Failure, failure } from "../outcome.js";

export const isSystemError = (error: unknown): error is Error & { code: string; errno: number } =>
  error instanceof Error && "syscall" in error && "errno" in error;

/** Undefined for anything but a system error. */
export const errorCode = (error: unknown): string | undefined => (isSystemError(error) ? error.code : undefined);

export const isMissing = (error: unknown): boolean => errorCode(error) === "ENOENT" || errorCode(error) === "ENOTDIR";

/** For `.catch()`: a missing path gives undefined. A file in the way of one is still an error. */
export function ignoreMissing(error: unknown): undefined {
  if (errorCode(error) !== "ENOENT") throw error;
}

/** The error's own message holds absolute paths and temporary names. */
export const describeSystemError = ({ errno, code }: { errno: number; code: string }): string =>
  `${getSystemErrorMap().get(errno)?.[1] ?? "system error"} (${code})`;

/** Turns what the operating system refuses into a failure. Anything else is a bug, and is thrown on. */
export async function catchDiskErrors<Value>(
  action: string,
  work: () => Value | Promise<Value>,
): Promise<Value | Failure> {
  try {
    return await work();
  } catch (error) {
    if (!isSystemError(error)) throw error;
    return failure("io_error", `${action} failed: ${describeSystemError(error)}.`);
  }
}
