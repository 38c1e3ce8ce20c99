import { getSystemErrorMap } from "node:util";
import { type Failure, failure } from "../outcome.js";

export const isSystemError = (error: unknown): error is Error & { code: string; errno: number } =>
  error instanceof Error && "syscall" in error && "errno" in error;

export const isMissing = (error: unknown): boolean =>
  isSystemError(error) && (error.code === "ENOENT" || error.code === "ENOTDIR");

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
